#pragma once

#include "listing.h"
#include "number_type.h"

namespace crtr::python {

/// A state and its context, as the user's methods take them.
struct Arguments {
  nb::object context, state;
};

/// With each move as the user's methods know it, by place.
struct LabelledListing : Listing {
  std::vector<nb::object> labels;
};

/// Calls the methods of the user's class, and checks what they return. Only a result that is wrong
/// or of an unusual form passes through the adapter. The caller holds the GIL.
class Callbacks {
 public:
  explicit Callbacks(nb::handle adapter);

  // Those down to `number_type` need no GIL.
  bool has_apply() const { return !apply_.is_none(); }
  bool has_move_costs() const { return !move_cost_.is_none(); }
  bool has_bound() const { return !bound_.is_none(); }
  bool has_features() const { return !features_.is_none(); }
  bool has_plain_heuristic() const { return !plain_heuristic_.is_none(); }
  /// 0 for a class without `moves`.
  int named_moves() const { return named_moves_; }
  /// Whether each state numbers its own moves from 0, which the learners of cells need, since they
  /// try every number.
  bool numbers_anew() const { return numbers_anew_; }
  const NumberType& number_type() const { return type_; }

  nb::object context_of(const Problem& problem) const;
  /// A read-only copy, since the callee may keep it.
  nb::object array_of(StateView state) const;
  Arguments at(const Problem& problem, StateView state) const {
    return {context_of(problem), array_of(state)};
  }

  bool apply(const Arguments& at, nb::handle move, std::span<std::uint8_t> child) const;
  void list(const Arguments& at, std::size_t state_size, LabelledListing& out) const;
  bool is_goal(const Arguments& at) const;
  Cost move_cost(const Arguments& at, nb::handle move) const;
  Cost bound(const Arguments& at) const;
  Cost plain_heuristic(const Arguments& at) const;
  void features(const Arguments& at, nb::handle move, std::span<float> row) const;

 private:
  void add_listed(nb::handle pair, LabelledListing& out) const;
  void copy_state(nb::handle result, std::span<std::uint8_t> child, const char* method) const;
  Cost estimate_by(const nb::object& method, const char* name, const Arguments& at) const;

  nb::handle adapter_;
  nb::object is_goal_;
  /// None unless the user's class has its own.
  nb::object apply_, expand_, move_cost_, bound_, features_, plain_heuristic_;
  int named_moves_;
  bool numbers_anew_;
  nb::object frombuffer_, dtype_;
  NumberType type_;
  // The last context, and the object that it stands for. The GIL guards them.
  mutable std::vector<std::uint8_t> context_;
  mutable nb::object context_object_;
};

}  // namespace crtr::python
