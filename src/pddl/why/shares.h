#pragma once

#include "pddl/why/reach.h"

namespace crtr::pddl {

/// The atoms that one balance has with one key. No more are ever true than at the start.
struct Share {
  std::vector<std::uint32_t> goals;  ///< Places in the list of goals.
  std::size_t at_start = 0;
  std::pair<Id, std::size_t> example;  ///< Of those: a member of the group, and a row of its facts.
  Id group = 0;
};

/// The shares that have any of some goals.
class Shares {
 public:
  /// Both must outlive it. The goals are atoms, and all different.
  Shares(const Task& task, std::span<const GroundLiteral> goals);

  std::span<const Share> all() const { return shares_; }
  /// Those that the literal is in, whichever objects stand for kNoObject.
  std::vector<const Share*> of(const GroundLiteral& literal) const;
  /// One of its literals that holds at the start. There must be one.
  GroundLiteral example_of(const Share& share) const;

 private:
  void count_start(Id group, std::size_t first_share);
  std::vector<Object> objects_in(const Share& share, Id member) const;

  const Task& task_;
  std::span<const GroundLiteral> goals_;
  std::vector<Share> shares_;
  KeyTable<std::uint32_t> places_;
  std::map<Id, std::vector<Id>> groups_;  ///< By member: the balances of those shares.
};

}  // namespace crtr::pddl
