#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/fail.h"

// What every reader hands on: named arrays, with nothing decided about what they mean.
namespace crtr::data {

/// Fills its argument with the next values, in C order.
using ReadNumbers = std::function<void(std::span<double>)>;
/// Returns the next row as it is written.
using ReadText = std::function<std::string()>;

/// An array, or a table's column. Nothing of it is read until that is asked for.
struct Member {
  /// Truths are written as words, and dates are read as numbers that keep their order.
  enum class Kind : std::uint8_t { numbers, truths, dates, other };

  std::string name;  ///< With a slash after each group that it is in.
  std::vector<std::size_t> shape;
  Kind kind = Kind::numbers;
  std::string remark;  ///< What it is, if its kind is other.
  bool of_bytes = false;
  /// Each call of these starts at the beginning. Either may be missing.
  std::function<ReadNumbers()> numbers;
  std::function<ReadText()> texts;
  /// All of an array of text that is no column.
  std::function<std::vector<std::string>()> words;
  /// Empty, or what the file calls each place along the last axis.
  std::vector<std::string> value_names;

  static Member unusable(std::string name, std::string remark) {
    return {.name = std::move(name), .kind = Kind::other, .remark = std::move(remark)};
  }

  bool is_numeric() const { return kind != Kind::other; }
  /// The number of values past the first `leading` axes; real, as it may be too large otherwise.
  double count(std::size_t leading = 0) const;
  void for_each(const std::function<void(std::size_t index, double value)>& visit) const;
  /// The first values, or all.
  std::vector<double> load(std::size_t most = SIZE_MAX) const;
};

/// What a file says about its arrays, with numbers written out.
using Attributes = std::map<std::string, std::vector<std::string>>;

/// A file, or a group in one.
struct Part {
  enum class Role : std::uint8_t {
    all_data,     ///< So something must say where its episodes end.
    one_of_many,  ///< It is one episode unless something says otherwise.
    one_episode,
  };

  std::string file;
  std::string format;
  std::string id;  ///< Of the episode, if the part is one and has a name.
  Role role = Role::all_data;
  bool is_table = false;
  double stored_bytes = 0;  ///< Of the whole file, if that may be compressed.
  std::vector<Member> members;
  std::function<std::size_t(std::size_t row)> line_of;  ///< Only of text; counted from 0.
  std::string group;     ///< In the file, if the part is not all of that.
  std::size_t path = 0;  ///< Which of the user's paths led here.
  std::string scope;     ///< A short name for the file or the set in which its ids are unique.
  Attributes attributes;
  /// By an episode's id, if the files have a split.
  std::function<std::optional<bool>(const std::string& id)> held_out;

  /// Case matters only where two names differ in nothing else.
  const Member* find(std::string_view name) const;
  /// The same, but throws an Error that lists the names.
  const Member& at(std::string_view name) const;
  /// Throws an Error that names the file, and the line if there is one.
  [[noreturn]] void reject(std::size_t row, std::string_view cause) const;
};

using Warn = std::function<void(std::string)>;

/// Where readers put what they find.
struct Sink {
  std::function<void(const Part&)> take;
  Warn warn;
  std::function<void(std::string name, std::string reason)> leave_out;
};

/// It names its file already.
struct LocatedError : Error {
  using Error::Error;
};

template <class Action>
auto in_file(std::string_view file, const Action& action) {
  try {
    return action();
  } catch (const LocatedError&) {
    throw;
  } catch (const Error& error) {
    throw LocatedError(fmt::format("{}: {}", file, error.what()));
  }
}

/// Throws Error if `stored` bytes would unpack to more than the limits allow.
void check_expansion(double stored, double unpacked);

/// Serves reads of any size from blocks that `fill` makes, none of which may be empty.
ReadNumbers in_blocks(std::function<void(std::vector<double>& block)> fill);

}  // namespace crtr::data
