#include "pddl/why/shares.h"

#include "core/watch.h"

namespace crtr::pddl {
namespace {

/// A key with kNoObject in it is no share's.
std::uint64_t key_hash(Id group, std::span<const std::size_t> columns, Row row) {
  std::uint64_t hash = mixed(0, group);
  for (const std::size_t column : columns) hash = mixed(hash, row[column]);
  return hash;
}

}  // namespace

Shares::Shares(const Task& task, std::span<const GroundLiteral> goals)
    : task_(task), goals_(goals) {
  const std::vector<Group>& groups = task.rules->balances;
  for (Id group = 0; group < groups.size(); ++group) {
    const std::size_t first = shares_.size();
    for (std::uint32_t place = 0; place < goals.size(); ++place) {
      check_stop_at(place);
      const auto member = groups[group].find(goals[place].predicate);
      if (member == groups[group].end()) continue;
      const auto [share, fresh] =
          places_.insert(key_hash(group, member->second, goals[place].objects), shares_.size());
      if (fresh) shares_.push_back({.group = group});
      shares_[share].goals.push_back(place);
    }
    if (shares_.size() > first) count_start(group, first);
  }
}

void Shares::count_start(Id group, std::size_t first_share) {
  for (const auto& [member, columns] : task_.rules->balances[group]) {
    groups_[member].push_back(group);
    const bool is_negated = member >= kNegated;
    const std::size_t count =
        is_negated ? shares_.size() - first_share : task_.statement.facts[member].size();
    for (std::size_t i = 0; i < count; ++i) {
      check_stop_at(i);
      Share* share = nullptr;
      if (is_negated) {
        const auto fact = task_.layout.find(member - kNegated,
                                            objects_in(shares_[first_share + i], member).data());
        if (!fact || !fact->holds_in(task_.start)) share = &shares_[first_share + i];
      } else if (const auto* place =
                     places_.find(key_hash(group, columns, task_.statement.facts[member][i]))) {
        share = &shares_[*place];
      }
      if (share != nullptr && share->at_start++ == 0) share->example = {member, i};
    }
  }
}

/// Of the one atom that a negated member has in it.
std::vector<Object> Shares::objects_in(const Share& share, Id member) const {
  const Group& group = task_.rules->balances[share.group];
  const GroundLiteral& goal = goals_[share.goals[0]];
  const std::vector<std::size_t>& columns = group.at(member);
  std::vector<Object> objects(task_.statement.facts[member - kNegated].width());
  for (std::size_t i = 0; i < columns.size(); ++i)
    objects[columns[i]] = goal.objects[group.at(goal.predicate)[i]];
  return objects;
}

std::vector<const Share*> Shares::of(const GroundLiteral& literal) const {
  std::vector<const Share*> found;
  const Id member = literal.predicate + (literal.negated ? kNegated : 0);
  const auto groups = groups_.find(member);
  if (groups == groups_.end()) return found;
  for (const Id group : groups->second) {
    const auto key = key_hash(group, task_.rules->balances[group].at(member), literal.objects);
    if (const std::uint32_t* place = places_.find(key)) found.push_back(&shares_[*place]);
  }
  return found;
}

GroundLiteral Shares::example_of(const Share& share) const {
  const auto [member, row] = share.example;
  if (member >= kNegated) return {member - kNegated, true, objects_in(share, member)};
  const Row objects = task_.statement.facts[member][row];
  return {member, false, {objects.begin(), objects.end()}};
}

}  // namespace crtr::pddl
