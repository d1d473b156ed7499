#include "io/safetensors.h"

#include <fmt/ranges.h>
#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/strings.h"
#include "io/files.h"

namespace crtr {
namespace {

using Json = nlohmann::json;
using Metadata = std::map<std::string, std::string>;

constexpr std::size_t kLengthBytes = 8;
constexpr std::uint64_t kLargestHeader = 100'000'000;

struct Contents {
  Metadata metadata;
  Tensors tensors;
};

template <class Stored>
std::vector<float> widen(std::string_view bytes, double count) {
  if (count * sizeof(Stored) != static_cast<double>(bytes.size()))
    fail("its shape does not match its size");
  std::vector<float> values(bytes.size() / sizeof(Stored));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Stored stored{};
    hwy::CopyBytes<sizeof stored>(&bytes[i * sizeof stored], &stored);
    values[i] = hwy::ConvertScalarTo<float>(stored);
  }
  return values;
}

Tensor read_tensor(const Json& entry, std::string_view data) {
  const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
  if (begin > end || end > data.size()) fail("the file is truncated");
  const std::string_view bytes = data.substr(begin, end - begin);
  const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
  double count = 1;
  for (const std::int64_t extent : shape) {
    check_range("an extent", extent, 0, 1 << 30);
    count *= static_cast<double>(extent);
  }
  const auto type = entry.at("dtype").get<std::string>();
  if (type == "F32") return {shape, widen<float>(bytes, count)};
  if (type == "F64") return {shape, widen<double>(bytes, count)};
  if (type == "F16") return {shape, widen<hwy::float16_t>(bytes, count)};
  if (type == "BF16") return {shape, widen<hwy::bfloat16_t>(bytes, count)};
  fail("the type {} is not supported", type);
}

Contents parse(std::string_view bytes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x80\x02\x8a")) {
    fail(
        "this is a PyTorch pickle, which is never opened; save its state dict with "
        "safetensors.torch.save_file");
  }
  if (bytes.size() <= kLengthBytes) fail("the file is truncated");
  const auto length = number_at<std::uint64_t>(bytes, 0);
  if (bytes[kLengthBytes] != '{' || length > kLargestHeader) fail("this is not a safetensors file");
  if (length > bytes.size() - kLengthBytes) fail("the file is truncated");
  const std::string_view data = bytes.substr(kLengthBytes + length);
  Contents contents;
  try {
    const Json header = Json::parse(bytes.substr(kLengthBytes, length));
    for (const auto& item : header.items()) {
      const Json& entry = item.value();
      if (item.key() == "__metadata__") {
        contents.metadata = entry.get<Metadata>();
      } else if (!entry.at("dtype").get<std::string>().starts_with('I')) {
        contents.tensors[item.key()] = within(fmt::format("tensor {:?}", item.key()),
                                              [&] { return read_tensor(entry, data); });
      }
    }
  } catch (const Json::exception&) {
    fail("the header is damaged");
  }
  return contents;
}

Contents read(const std::filesystem::path& path) {
  const std::string bytes = read_bytes(path);
  return within(path.string(), [&] { return parse(bytes); });
}

float nearest_half(float value) { return hwy::F32FromF16(hwy::F16FromF32(value)); }

bool fits_half(const Tensors& tensors) {
  return std::ranges::all_of(tensors, [](const auto& entry) {
    return std::ranges::all_of(entry.second.values,
                               [](float value) { return nearest_half(value) == value; });
  });
}

std::string checksum(std::string_view description, const Tensors& tensors) {
  std::uint32_t crc = crc32c(description);
  for (const auto& [name, tensor] : tensors) {
    crc = crc32c(name, crc);
    crc = crc32c(bytes_of<std::int64_t>(tensor.shape), crc);
    crc = crc32c(bytes_of<float>(tensor.values), crc);
  }
  return fmt::format("{:08x}", crc);
}

}  // namespace

void round_to_half(Tensors& tensors) {
  for (const auto& [name, tensor] : tensors) {
    if (!std::ranges::all_of(tensor.values,
                             [](float value) { return std::isfinite(nearest_half(value)); }))
      return;
  }
  for (auto& [name, tensor] : tensors) {
    for (float& value : tensor.values) value = nearest_half(value);
  }
}

Tensors read_state_dict(const std::filesystem::path& path) { return read(path).tensors; }

void write_archive(const std::filesystem::path& path, ArchiveFormat format,
                   std::string_view description, const Tensors& tensors) {
  Json header{{"__metadata__",
               {{"format", format.name},
                {"version", std::to_string(format.version)},
                {"description", description},
                {"crc32c", checksum(description, tensors)}}}};
  const bool half = fits_half(tensors);
  std::size_t offset = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::size_t end =
        offset + tensor.values.size() * (half ? sizeof(hwy::float16_t) : sizeof(float));
    header[name] = {
        {"dtype", half ? "F16" : "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump();
  text.resize(hwy::RoundUpTo(text.size(), kLengthBytes), ' ');
  std::string bytes;
  bytes.reserve(kLengthBytes + text.size() + offset);
  append_number<std::uint64_t>(bytes, text.size());
  bytes += text;
  for (const auto& [name, tensor] : tensors) {
    if (!half) {
      bytes += bytes_of<float>(tensor.values);
      continue;
    }
    for (const float value : tensor.values)
      append_number(bytes, hwy::BitCastScalar<std::uint16_t>(hwy::F16FromF32(value)));
  }
  write_atomically(path, bytes);
}

Archive read_archive(const std::filesystem::path& path, ArchiveFormat format) {
  auto [metadata, tensors] = read(path);
  const std::string& found = metadata["format"];
  if (found != format.name) {
    fail("{}: this is not a {} file{}", path.string(), format.name,
         found.starts_with("crtr") ? "" : "; if it is a state dict, convert it with crtr import");
  }
  const int version = parse_number<int>(metadata["version"]).value_or(0);
  if (version > format.version) {
    fail("{}: format version {} needs a later crtr; this one reads up to {}", path.string(),
         version, format.version);
  }
  if (version < 1 || metadata["crc32c"] != checksum(metadata["description"], tensors)) {
    fail("{}: the file is damaged: its checksum does not match", path.string());
  }
  return {std::move(metadata["description"]), std::move(tensors)};
}

}  // namespace crtr
