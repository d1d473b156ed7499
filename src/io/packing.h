#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include "core/fail.h"
#include "crtr/search.h"
#include "io/bytes.h"

// Values as bytes, for messages between peers and for a run's own files. A struct takes part by
// an overload of `fields_of`, which ties its fields in order.
namespace crtr {

template <class Value, class Plain>
concept Either = std::same_as<std::remove_const_t<Value>, Plain>;

auto fields_of(Either<Problem> auto& p) { return std::tie(p.rows, p.cols, p.context, p.start); }
auto fields_of(Either<Instance> auto& i) { return std::tie(i.name, i.problem, i.error); }
auto fields_of(Either<Demonstration> auto& d) { return std::tie(d.problem, d.plan); }
auto fields_of(Either<Result> auto& r) {
  return std::tie(r.status, r.plan, r.nodes, r.expanded, r.evaluated, r.seconds, r.reason, r.cost,
                  r.optimal);
}

template <class Value>
void pack(const Value& value, std::string& bytes) {
  if constexpr (requires { fields_of(value); }) {
    std::apply([&](const auto&... fields) { (pack(fields, bytes), ...); }, fields_of(value));
  } else if constexpr (requires { value.size(); }) {
    append_number<std::uint64_t>(bytes, value.size());
    for (const auto& item : value) pack(item, bytes);
  } else {
    append_number(bytes, value);
  }
}

/// Takes `value` from the front of `bytes`. Throws Error if they end too soon.
template <class Value>
void unpack(std::string_view& bytes, Value& value) {
  if constexpr (requires { fields_of(value); }) {
    std::apply([&](auto&... fields) { (unpack(bytes, fields), ...); }, fields_of(value));
  } else if constexpr (requires { value.size(); }) {
    std::uint64_t size = 0;
    unpack(bytes, size);
    if (size > bytes.size()) fail("it is cut short");
    value.resize(size);
    for (auto& item : value) unpack(bytes, item);
  } else {
    if (bytes.size() < sizeof value) fail("it is cut short");
    value = number_at<Value>(bytes, 0);
    bytes.remove_prefix(sizeof value);
  }
}

template <class Value>
std::string packed(const Value& value) {
  std::string bytes;
  pack(value, bytes);
  return bytes;
}

template <class Value>
Value unpacked(std::string_view bytes) {
  Value value{};
  unpack(bytes, value);
  return value;
}

}  // namespace crtr
