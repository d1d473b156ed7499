#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crtr {

/// Both ends belong to it.
struct Range {
  int low = 0, high = 0;

  /// "10-30", or "10" where the ends are the same.
  std::string text() const;
};

/// The "key=value,key=value" part of a domain's spec. A later value replaces an earlier one.
class Parameters {
 public:
  explicit Parameters(std::string_view text);

  std::optional<std::string> text(std::string_view key);
  std::optional<int> number(std::string_view key, int low, int high);
  /// Written as `Range::text` does.
  std::optional<Range> range(std::string_view key, int low, int high);

  /// Throws Error for a key that the domain never asked about.
  void check_all_known() const;

 private:
  std::map<std::string, std::string, std::less<>> values_;
  std::vector<std::string_view> known_;
};

/// The value of a spec's `size` parameter, or nothing.
std::string size_in(std::string_view spec);

}  // namespace crtr
