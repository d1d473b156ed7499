#pragma once

#include <functional>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#include "pddl/read/source.h"

namespace crtr::pddl {

/// The mistakes of one file, so that they can be reported together.
class Mistakes {
 public:
  /// `source` must outlive it.
  explicit Mistakes(const Source& source) : source_(source) {}

  /// Of a place in the text, counted from 1.
  std::size_t line_of(std::size_t place);

  /// Those with the same `key` are one mistake, and only the first is asked for its cause. When
  /// there are too many it reports them.
  void add(std::size_t line, const std::string& key, const std::function<std::string()>& cause);
  void add(std::size_t line, const std::string& cause) {
    add(line, cause, [&] { return cause; });
  }
  bool empty() const { return found_.empty(); }
  /// Throws one Error with a line for each.
  [[noreturn]] void report(bool may_be_more = false);

  /// The declaration of this name had a mistake, so nothing is said about its uses.
  void excuse(std::string_view name) { excused_.emplace(name); }
  bool excuses(std::string_view name) const { return excused_.contains(std::string(name)); }

 private:
  struct Mistake {
    std::string key, cause;
    std::set<std::size_t> lines;
  };

  const Source& source_;
  std::vector<std::uint32_t> line_starts_;  ///< As far as they were needed.
  std::vector<Mistake> found_;
  std::size_t repeats_ = 0;
  std::unordered_set<std::string> excused_;
};

/// Leaves the part of a file in which a mistake was just noted.
struct Skipped : std::exception {};

/// Runs `read`, which may leave early.
template <class Read>
bool reads_whole(const Read& read) {
  try {
    read();
  } catch (const Skipped&) {
    return false;
  }
  return true;
}

}  // namespace crtr::pddl
