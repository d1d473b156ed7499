#pragma once

#include "pddl/state_layout.h"

namespace crtr::pddl {

/// The rows of one predicate that are true in the latest state, in the layout's order. Going to
/// another state costs only what differs, and each view is kept only once it has been asked for.
class TrueAtoms {
 public:
  TrueAtoms(std::size_t width, std::size_t objects)
      : objects_(objects), all_(width), none_(width), by_column_(width) {
    if (width == 1) flags_ = ObjectFlags(objects);
  }

  void change(const Change& change, Row row);

  const Table& all() const { return all_.rows; }
  /// Those that have `object` in `column`.
  const Table& with(std::size_t column, Object object);
  /// Only of a predicate with one argument.
  const ObjectFlags& flags() const { return flags_; }

 private:
  struct Sorted {
    explicit Sorted(std::size_t width) : rows(width) {}
    void change(std::uint64_t rank, bool is_true, Row row);

    Table rows;
    std::vector<std::uint64_t> ranks;
  };
  struct Grouped {
    Sorted& of(Object object, std::size_t width);

    std::vector<std::uint32_t> places;  ///< By object: in `groups`, plus one, or 0.
    std::vector<Sorted> groups;
  };

  std::size_t objects_;
  Sorted all_;
  Table none_;
  std::vector<Grouped> by_column_;
  ObjectFlags flags_;
};

}  // namespace crtr::pddl
