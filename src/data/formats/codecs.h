#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/plugin.h"

namespace crtr::data {

/// `codec` is blosc, zstd, lzf, gzip or zlib. Empty if the bytes are damaged, or would unpack to
/// more than `most`.
using Unpack = std::optional<std::string> (*)(std::string_view codec, std::string_view packed,
                                              std::size_t most);

}  // namespace crtr::data

/// The entry point of the library that holds the codecs.
extern "C" void crtr_find_codecs(crtr::data::Unpack& unpack);

namespace crtr::data {

inline Unpack load_codecs() {
  static const Unpack kUnpack = [] {
    Unpack unpack = nullptr;
    reinterpret_cast<decltype(&crtr_find_codecs)>(kCodecsPlugin.function("crtr_find_codecs"))(
        unpack);
    return unpack;
  }();
  return kUnpack;
}

}  // namespace crtr::data
