#include "data/formats/zarr_format.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "io/json_size.h"
#include "text/strings.h"

namespace crtr::data {
namespace {

using Json = nlohmann::json;

void set_type(ZarrFormat& format, std::string_view numpy_name) {
  if (numpy_name.starts_with('O')) fail("text or encoded images");
  format.type = number_type(numpy_name);
  format.of_bytes = numpy_name == "u1";
  format.of_truths = numpy_name == "b1";
}

void read_version_2(const Json& array, ZarrFormat& format) {
  if (!array.at("dtype").is_string()) fail("a structured array; stack its fields into a plain one");
  const auto type = array.at("dtype").get<std::string>();
  set_type(format, type.substr(std::min<std::size_t>(1, type.size())));
  format.big_endian = type[0] == '>';
  array.at("chunks").get_to(format.chunk);
  if (array.at("order") == "F") std::ranges::reverse(format.order);
  format.separator = array.value("dimension_separator", Json()) == "/" ? '/' : '.';
  for (const Json& filter : array.value("filters", Json()))
    format.codecs.push_back(filter.at("id"));
  if (!array.at("compressor").is_null()) format.codecs.push_back(array.at("compressor").at("id"));
}

void transpose(const Json& order, ZarrFormat& format) {
  if (order == "F") std::ranges::reverse(format.order);
  if (order.is_string()) return;
  auto axes = order.get<std::vector<std::size_t>>();
  if (!std::ranges::is_permutation(axes, format.order)) fail("transposed by no order of its axes");
  for (std::size_t& axis : axes) axis = format.order[axis];
  format.order = std::move(axes);
}

void read_codecs(const Json& codecs, ZarrFormat& format) {
  for (const Json& codec : codecs) {
    const auto name = codec.at("name").get<std::string>();
    const Json settings = codec.value("configuration", Json::object());
    if (name == "bytes") {
      format.big_endian = settings.value("endian", "little") == "big";
    } else if (name == "transpose") {
      transpose(settings.at("order"), format);
    } else if (name == "sharding_indexed" && format.shard.empty() && codecs.size() == 1) {
      format.shard =
          std::exchange(format.chunk, settings.at("chunk_shape").get<std::vector<std::size_t>>());
      format.index_first = settings.value("index_location", "end") == "start";
      format.index_checked = settings.at("index_codecs").size() > 1;
      read_codecs(settings.at("codecs"), format);
    } else {
      format.codecs.push_back(name.substr(name.rfind('.') + 1));
    }
  }
}

void read_version_3(const Json& array, ZarrFormat& format) {
  const Json& type = array.at("data_type");
  const std::string name = type.is_string() ? type.get<std::string>() : "";
  const std::size_t digits = std::min(name.find_first_of("123456789"), name.size());
  const int bits = parse_number<int>(std::string_view(name).substr(digits)).value_or(0);
  if (name != "bool" && bits == 0) fail("text or encoded images");
  set_type(format, name == "bool" ? "b1" : fmt::format("{}{}", name[0], bits / 8));
  if (array.at("chunk_grid").at("name") != "regular")
    fail("in chunks of several sizes, which crtr cannot read");
  array.at("chunk_grid").at("configuration").at("chunk_shape").get_to(format.chunk);
  const Json& naming = array.at("chunk_key_encoding");
  const bool as_before = naming.at("name") == "v2";
  const Json separator =
      naming.value("configuration", Json::object()).value("separator", as_before ? "." : "/");
  format.separator = separator == "." ? '.' : '/';
  if (!as_before) format.prefix = {'c', format.separator};
  read_codecs(array.at("codecs"), format);
}

void check_shapes(const ZarrFormat& format) {
  const std::size_t axes = format.shape.size();
  if (axes == 0) fail("a single number");
  bool fits = axes <= 32 && format.chunk.size() == axes &&
              (format.shard.empty() || format.shard.size() == axes);
  for (std::size_t axis = 0; fits && axis < axes; ++axis) {
    check_range("an extent of the array", format.shape[axis], 0, 1e12);
    fits = format.chunk[axis] > 0 &&
           (format.shard.empty() ||
            (format.shard[axis] > 0 && format.shard[axis] % format.chunk[axis] == 0));
  }
  if (!fits) fail("in chunks that do not fit its shape");
}

}  // namespace

std::optional<ZarrFormat> ZarrFormat::parse(std::string_view json) {
  check_json_size(json);
  try {
    const Json array = Json::parse(json);
    if (!array.contains("shape")) return std::nullopt;
    ZarrFormat format{.shape = array.at("shape")};
    format.order.resize(format.shape.size());
    std::iota(format.order.begin(), format.order.end(), 0);
    array.at("zarr_format") == 2 ? read_version_2(array, format) : read_version_3(array, format);
    const Json fill = array.value("fill_value", Json());
    format.fill = fill.is_number()    ? fill.get<double>()
                  : fill.is_boolean() ? static_cast<double>(fill == true)
                  : fill.is_null()    ? 0
                                      : NAN;
    check_shapes(format);
    return format;
  } catch (const Json::exception& error) {
    fail("described wrongly: {}", error.what());
  }
}

Attributes parse_zarr_attributes(std::string_view json) {
  check_json_size(json);
  Json all = Json::parse(json, nullptr, false);
  if (all.is_object() && all.contains("zarr_format")) all = all.value("attributes", Json());
  Attributes attributes;
  if (!all.is_object()) return attributes;
  for (const auto& [name, value] : all.items()) {
    for (const Json& item : value.is_array() ? value : Json::array({value})) {
      if (item.is_string() || item.is_number())
        attributes[name].push_back(item.is_string() ? item.get<std::string>() : item.dump());
    }
  }
  return attributes;
}

}  // namespace crtr::data
