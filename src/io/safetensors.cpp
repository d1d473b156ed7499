#include "io/safetensors.h"

#include <fmt/ranges.h>
#include <hwy/base.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/fail.h"
#include "core/limits.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "io/halves.h"
#include "io/json_size.h"
#include "io/numbers.h"
#include "text/input_file.h"
#include "text/strings.h"

namespace crtr {
namespace {

using Json = nlohmann::json;
using Metadata = std::map<std::string, std::string>;

constexpr std::size_t kLengthBytes = 8;

struct Contents {
  Metadata metadata;
  Tensors tensors;
};

NumberType type_of(const std::string& name) {
  if (name == "F32") return kStoredAs<float>;
  if (name == "F64") return kStoredAs<double>;
  if (name == "F16") return kStoredAs<hwy::float16_t>;
  if (name == "BF16") return kStoredAs<hwy::bfloat16_t>;
  fail("the type {:?} is not supported", name.substr(0, 40));
}

Tensor read_tensor(const Json& entry, std::string_view bytes) {
  Tensor tensor;
  double count = 1;
  for (const Json& extent : entry.at("shape")) {
    if (!extent.is_number_integer() || tensor.shape.size() == 8) fail("its shape is damaged");
    check_range("an extent", extent.get<double>(), 0, 1 << 30);
    count *= static_cast<double>(tensor.shape.emplace_back(extent.get<std::int64_t>()));
  }
  if (count > limits::kParameters) fail("it is over the limit of {} values", limits::kParameters);
  const NumberType type = type_of(entry.at("dtype").get<std::string>());
  if (count * static_cast<double>(type.size) != static_cast<double>(bytes.size()))
    fail("its shape does not match its size");
  tensor.values.resize(bytes.size() / type.size);
  if (entry.at("dtype") == "F16")
    from_halves(bytes, tensor.values);
  else
    type.to_floats(bytes, false, tensor.values);
  return tensor;
}

std::string_view bytes_of_tensor(const Json& entry, std::string_view data) {
  const Json& offsets = entry.at("data_offsets");
  if (!offsets.at(0).is_number_unsigned() || !offsets.at(1).is_number_unsigned())
    fail("the header is damaged");
  const auto [begin, end] = offsets.get<std::array<std::uint64_t, 2>>();
  if (begin > end || end > data.size()) fail("the file is truncated");
  return data.substr(begin, end - begin);
}

std::size_t header_length(std::string_view bytes) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x80\x02\x8a")) {
    fail(
        "this is a PyTorch pickle, which is never opened; save its state dict with "
        "safetensors.torch.save_file");
  }
  if (bytes.size() <= kLengthBytes) fail("the file is truncated");
  if (bytes[kLengthBytes] != '{') fail("this is not a safetensors file");
  const auto length = number_at<std::uint64_t>(bytes, 0);
  if (length > limits::kModelHeader)
    fail("the header is over the limit of {} bytes, or this is not a safetensors file",
         limits::kModelHeader);
  return length;
}

Contents parse(std::string_view bytes) {
  const std::size_t length = header_length(bytes);
  if (length > bytes.size() - kLengthBytes) fail("the file is truncated");
  const std::string_view text = bytes.substr(kLengthBytes, length);
  const std::string_view data = bytes.substr(kLengthBytes + length);
  if (!trim(text, " ").ends_with('}')) fail("the header is damaged");
  check_json_size(text);
  Contents contents;
  std::size_t claimed = 0;  // Tensors that overlapped would let a small file fill any memory.
  try {
    const Json header = Json::parse(text);
    for (const auto& item : header.items()) {
      const Json& entry = item.value();
      if (item.key() == "__metadata__") {
        contents.metadata = entry.get<Metadata>();
        continue;
      }
      const std::string_view stored = bytes_of_tensor(entry, data);
      claimed += stored.size();
      if (claimed > data.size()) fail("the header is damaged: its tensors overlap");
      if (entry.at("dtype").get<std::string>().starts_with('I')) continue;
      contents.tensors[item.key()] = within(fmt::format("tensor {:?}", item.key()),
                                            [&] { return read_tensor(entry, stored); });
    }
  } catch (const Json::exception&) {
    fail("the header is damaged");
  }
  if (claimed != data.size()) fail("the file is damaged: it has bytes that belong to no tensor");
  return contents;
}

std::vector<float> nearest_halves(std::vector<float> values) {
  std::string bytes(2 * values.size(), 0);
  to_halves(values, bytes.data());
  from_halves(bytes, values);
  return values;
}

bool fits_half(const Tensors& tensors) {
  return std::ranges::all_of(tensors, [](const auto& entry) {
    return nearest_halves(entry.second.values) == entry.second.values;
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
  constexpr float kRoundsToInfinity = 65520;
  const auto fits = [](float value) { return std::abs(value) < kRoundsToInfinity; };
  for (const auto& [name, tensor] : tensors) {
    if (!std::ranges::all_of(tensor.values, fits)) return;
  }
  for (auto& [name, tensor] : tensors) tensor.values = nearest_halves(std::move(tensor.values));
}

std::string read_safetensors(const std::filesystem::path& path) {
  InputFile file(path);
  std::string bytes(kLengthBytes + 1, '\0');
  bytes.resize(file.read(bytes));
  within(file.name(), [&] { header_length(bytes); });
  file.read_rest(bytes, limits::kModelFile);
  return bytes;
}

Tensors read_state_dict(const std::filesystem::path& path) {
  const std::string bytes = read_safetensors(path);
  return within(path.string(), [&] { return parse(bytes).tensors; });
}

std::string format_archive(ArchiveFormat format, std::string_view description,
                           const Tensors& tensors) {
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
    const std::size_t start = bytes.size();
    bytes.resize(start + 2 * tensor.values.size());
    to_halves(tensor.values, bytes.data() + start);
  }
  return bytes;
}

Archive parse_archive(std::string_view bytes, ArchiveFormat format) {
  auto [metadata, tensors] = parse(bytes);
  const std::string& found = metadata["format"];
  if (found != format.name) {
    fail("this is not a {} file{}", format.name,
         found.starts_with("crtr") ? "" : "; if it is a state dict, convert it with crtr import");
  }
  const int version = parse_number<int>(metadata["version"]).value_or(0);
  if (version > format.version) {
    fail("format version {} needs a later crtr; this one reads up to {}", version, format.version);
  }
  if (version < 1 || metadata["crc32c"] != checksum(metadata["description"], tensors)) {
    fail("the file is damaged: its checksum does not match");
  }
  check_json_size(metadata["description"]);
  return {std::move(metadata["description"]), std::move(tensors)};
}

}  // namespace crtr
