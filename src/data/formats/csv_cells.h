#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// What a field of CSV may hold.
namespace crtr::data {

enum class CellKind : std::uint8_t {
  empty,
  number,
  spoilt_number,  ///< Such as 1,234.5 or 12%.
  truth,
  date,
  vector,
  text,
};
constexpr std::size_t kCellKinds = 7;

/// Where commas do not part the fields, they may be decimal marks.
struct CellReader {
  bool decimal_commas = false;

  CellKind kind_of(std::string_view field) const;
  /// Also of True and False, and of an ISO date, in seconds.
  std::optional<double> scalar(std::string_view field) const;
  std::optional<double> number(std::string_view field) const;
};

/// Appends the numbers of a list as Python, NumPy or PyTorch prints it. Returns whether it is one.
bool read_vector(std::string_view field, std::vector<double>& values);

}  // namespace crtr::data
