#pragma once

#include "domain/packed.h"
#include "jobshop/shop.h"

namespace crtr::jobshop {

/// Reads a problem's context and its states where they lie. Both are lists of 32-bit numbers.
class PackedShop {
 public:
  explicit PackedShop(const Problem& problem)
      : context_(problem.context.data()), jobs_(problem.rows), machines_(problem.cols) {}

  // The context: the first machine's name, the firsts, the tails, and the operations.
  int first_machine() const { return item_at<int>(context_, 0); }
  int end_of_job(int job) const { return item_at<int>(context_, 2 + job); }
  Time job_tail(int job) const { return item_at<Time>(context_, 2 + jobs_ + job); }
  Time machine_tail(int machine) const { return item_at<Time>(context_, 2 + 2 * jobs_ + machine); }
  Operation operation(int index) const {
    return item_at<Operation>(context_ + sizeof(Time) * (2 + 2 * jobs_ + machines_), index);
  }

  // Places in a state. The times come last, as they are its resources.
  static constexpr int kLeft = 0;  ///< The number of operations that are not placed yet.
  static int next_operation(int job) { return 1 + job; }
  int makespan() const { return 1 + jobs_; }  ///< Of what is placed, with the tails.
  int job_free(int job) const { return 2 + jobs_ + job; }
  int machine_free(int machine) const { return 2 + 2 * jobs_ + machine; }
  int places() const { return 2 + 2 * jobs_ + machines_; }

 private:
  const std::uint8_t* context_;
  int jobs_, machines_;
};

inline Time value_at(StateView state, int place) { return item_at<Time>(state.data(), place); }

}  // namespace crtr::jobshop
