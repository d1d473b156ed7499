#include "data/formats/codecs.h"

#include <blosc.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <climits>

extern "C" {
#include <lzf.h>
}

namespace crtr::data {
namespace {

/// Like those below, it returns the number of bytes written, or 0.
std::size_t unpack_blosc(std::string_view packed, std::string& out) {
  std::size_t size = 0;
  if (blosc_cbuffer_validate(packed.data(), packed.size(), &size) != 0) return 0;
  return std::max(0, blosc_decompress_ctx(packed.data(), out.data(), out.size(), 1));
}

std::size_t unpack_zstd(std::string_view packed, std::string& out) {
  const std::size_t size = ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size());
  return ZSTD_isError(size) != 0 ? 0 : size;
}

std::size_t unpack_deflate(std::string_view packed, std::string& out) {
  constexpr int kEitherHeader = MAX_WBITS + 32;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size()),
                  .next_out = reinterpret_cast<Bytef*>(out.data()),
                  .avail_out = static_cast<uInt>(out.size())};
  if (inflateInit2(&stream, kEitherHeader) != Z_OK) return 0;
  const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
  inflateEnd(&stream);
  return whole ? stream.total_out : 0;
}

std::optional<std::string> unpack(std::string_view codec, std::string_view packed,
                                  std::size_t most) {
  if (std::max(most, packed.size()) > INT_MAX) return std::nullopt;
  std::string out(most, '\0');
  out.resize(codec == "blosc"  ? unpack_blosc(packed, out)
             : codec == "zstd" ? unpack_zstd(packed, out)
             : codec == "lzf"  ? lzf_decompress(packed.data(), packed.size(), out.data(), most)
                               : unpack_deflate(packed, out));
  return out.empty() ? std::nullopt : std::optional(std::move(out));
}

}  // namespace
}  // namespace crtr::data

void crtr_find_codecs(crtr::data::Unpack& unpack) { unpack = crtr::data::unpack; }
