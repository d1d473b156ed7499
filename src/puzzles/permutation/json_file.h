#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "puzzles/permutation/puzzle.h"

namespace crtr::perm {

using Json = nlohmann::ordered_json;

/// A JSON text within our limits, which can say on what line a key is.
class JsonFile {
 public:
  /// Throws Error, with the line, if it is not that.
  explicit JsonFile(const Text& text);

  const Json& root() const { return root_; }
  const std::string& text() const { return whole_; }
  /// The first byte of `key` from `from` on, or else `from`.
  std::size_t key_at(std::string_view key, std::size_t from = 0) const;
  /// "source:line".
  std::string place_of(std::size_t byte) const;

 private:
  Json parse() const;

  std::string source_;
  std::string whole_;
  Json root_;
};

std::optional<int> whole_number(const Json& value);
/// Throws Error unless `list` holds only whole numbers.
Permutation whole_numbers(const Json& list, std::string_view move);

}  // namespace crtr::perm
