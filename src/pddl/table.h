#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "core/key_table.h"

namespace crtr::pddl {

/// A place in the list of types, predicates, actions or variables.
using Id = std::uint32_t;
using Object = std::uint32_t;
using Row = std::span<const Object>;
/// A bit for each column.
using Columns = std::uint64_t;

inline std::uint64_t hash_of(Row row, std::uint64_t hash = 0) {
  hash = mixed(hash, 0);
  for (const Object object : row) hash = (hash + object) * 0x9e3779b97f4a7c15;
  return mixed(hash, 0);
}

/// The arguments of the true atoms of one predicate.
class Table {
 public:
  explicit Table(std::size_t width = 0) : width_(width) {}

  std::size_t width() const { return width_; }
  std::size_t size() const { return size_; }
  Row operator[](std::size_t row) const { return Row(cells_).subspan(row * width_, width_); }

  void add(Row row) {
    cells_.insert(cells_.end(), row.begin(), row.end());
    ++size_;
  }
  void insert(std::size_t place, Row row) {
    cells_.insert(cells_.begin() + static_cast<std::ptrdiff_t>(place * width_), row.begin(),
                  row.end());
    ++size_;
  }
  void erase(std::size_t place) {
    const auto first = cells_.begin() + static_cast<std::ptrdiff_t>(place * width_);
    cells_.erase(first, first + static_cast<std::ptrdiff_t>(width_));
    --size_;
  }
  void clear() {
    cells_.clear();
    size_ = 0;
  }
  /// Also drops repeated rows.
  void sort();

 private:
  std::size_t width_;
  std::size_t size_ = 0;
  std::vector<Object> cells_;
};

/// Finds the rows of a table that have given objects in some columns.
class Index {
 public:
  /// `table` must outlive it.
  Index(const Table& table, Columns columns);

  const Table& table() const { return *table_; }
  /// The numbers of all rows, sorted by the columns.
  std::span<const std::uint32_t> order() const { return order_; }
  /// The numbers of the rows that agree with `key`, which is read only in the index's columns.
  std::span<const std::uint32_t> find(const Object* key) const;

 private:
  bool is_less(const Object* left, const Object* right) const;

  const Table* table_;
  std::vector<std::uint32_t> columns_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> starts_;  ///< In `order_`, by the object in the first of the columns.
};

/// Makes each index once, and keeps it in its place.
class Indexes {
 public:
  const Index& of(const Table& table, Columns columns) {
    return made_.try_emplace({&table, columns}, table, columns).first->second;
  }

 private:
  std::map<std::pair<const Table*, Columns>, Index> made_;
};

/// A flag for each object, in words that can be read 64 at a time.
struct ObjectFlags {
  explicit ObjectFlags(std::size_t objects = 0) : words((objects + 63) / 64) {}

  void set(Object object, bool flag) {
    const std::uint64_t bit = std::uint64_t{1} << object % 64;
    words[object / 64] = flag ? words[object / 64] | bit : words[object / 64] & ~bit;
  }

  std::vector<std::uint64_t> words;
};

/// Some of a task's objects, numbered from 0 in their own order.
class ObjectSet {
 public:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};

  explicit ObjectSet(const std::vector<bool>& chosen);

  std::size_t size() const { return members_.size(); }
  Object operator[](std::size_t number) const { return members_[number][0]; }
  std::uint32_t number_of(Object object) const { return numbers_[object]; }
  bool contains(Object object) const { return numbers_[object] != kAbsent; }
  const Table& members() const { return members_; }

 private:
  Table members_{1};
  std::vector<std::uint32_t> numbers_;
};

}  // namespace crtr::pddl
