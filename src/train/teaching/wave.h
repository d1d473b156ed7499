#pragma once

#include "train/teaching/self_teacher.h"

namespace crtr {

/// Searches that threads and peers share.
struct SelfTeacher::Wave {
  static constexpr std::size_t kUsualSize = 32;

  std::optional<Practice> kind;        ///< None for the instances themselves.
  std::vector<std::size_t> instances;  ///< Then which.
  std::size_t size = kUsualSize;
  std::int64_t budget = 0;
};

/// What one search of a wave tells the others.
struct SelfTeacher::Finding {
  std::uint64_t place = 0;  ///< In the wave.
  Status status = Status::gave_up;
  std::int64_t nodes = 0;
  Example example;             ///< Its plan is empty if there is nothing to learn.
  std::int64_t instance = -1;  ///< Of which it tells the record, if of any.
  InstanceRecord record;
  std::int32_t vote = 0;  ///< 1 if a higher weight did better, and -1 if a lower one did.

  friend auto fields_of(Either<Finding> auto& f) {
    return std::tie(f.place, f.status, f.nodes, f.example, f.instance, f.record, f.vote);
  }
};

}  // namespace crtr
