#include "pddl/relaxed/graph.h"

#include <algorithm>
#include <numeric>

#include "core/watch.h"

namespace crtr::pddl {
namespace {

/// A flag for each node from which rules lead to a goal.
std::vector<bool> serving_nodes(const Grounding& grounding) {
  std::vector<std::uint32_t> latest(grounding.is_in_state.size(), kNoId);
  std::vector<std::uint32_t> previous(grounding.rules.size());
  for (std::uint32_t rule = 0; rule < previous.size(); ++rule) {
    if (rule % 65536 == 0) check_stop();
    previous[rule] = std::exchange(latest[grounding.rules[rule].head], rule);
  }
  std::vector<bool> serves(grounding.is_in_state.size());
  std::vector<Node> queue;
  const auto mark = [&](Node node) {
    if (!serves[node]) queue.push_back(node);
    serves[node] = true;
  };
  for (const Node node : {kAlways, kNever}) mark(node);
  for (const Node goal : grounding.goals) mark(goal);
  for (std::size_t next = 0; next < queue.size(); ++next) {
    check_stop_at(next);
    for (std::uint32_t rule = latest[queue[next]]; rule != kNoId; rule = previous[rule]) {
      mark(grounding.rules[rule].first);
      mark(grounding.rules[rule].second);
    }
  }
  return serves;
}

bool can_be_undone(const Schema& rules, const Change& meaning) {
  return meaning.predicate != kNoId &&
         rules.vocabulary.predicates[meaning.predicate].role == Role::changed &&
         is_ever_made(rules, meaning.predicate, !meaning.is_true);
}

}  // namespace

Graph::Graph(const Task& task) {
  try {
    keep_what_serves(task, Grounding(task, Program(task)));
  } catch (const TooLargeToRelax&) {
    return;
  }
}

void Graph::keep_what_serves(const Task& task, const Grounding& grounding) {
  const std::vector<bool> serves = serving_nodes(grounding);
  std::vector<Node> kept(serves.size(), kNoId);
  meanings.reserve(std::count(serves.begin(), serves.end(), true));
  auto next_meaning = grounding.meanings.begin();
  for (Node node = 0; node < serves.size(); ++node) {
    check_stop_at(node);
    const bool in_state = grounding.is_in_state[node];
    const Change meaning = in_state ? *next_meaning++ : Change{.predicate = kNoId};
    if (!serves[node]) continue;
    kept[node] = size();
    meanings.push_back(meaning);
    costs.push_back(static_cast<std::uint8_t>(
        in_state && task.vocabulary().predicates[meaning.predicate].role == Role::changed));
    if (in_state) node_of.insert(meaning.key(), kept[node]);
    if (!meaning.is_true) negations.push_back(kept[node]);
  }
  for (const Node goal : grounding.goals) {
    check_stop_at(goals.size());
    goals.push_back(kept[goal]);
    lasts.push_back(!can_be_undone(*task.rules, meanings[kept[goal]]));
  }
  add_edges(grounding.rules, kept);
}

void Graph::add_edges(const std::deque<Grounding::GroundRule>& rules, std::span<const Node> kept) {
  const auto for_each_edge = [&](const auto& visit) {
    std::size_t count = 0;
    for (const auto& [head, first, second, action] : rules) {
      if (count++ % 65536 == 0) check_stop();
      if (kept[head] == kNoId) continue;
      if (first != kAlways || second == kAlways)
        visit(kept[first], Edge{kept[second], kept[head]}, action);
      if (second != kAlways) visit(kept[second], Edge{kept[first], kept[head]}, action);
    }
  };
  starts.assign(size() + 1, 0);
  for_each_edge([&](Node from, Edge /*edge*/, Id /*action*/) { ++starts[from + 1]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  edges.resize(starts.back());
  actions.resize(starts.back());
  std::vector<std::uint32_t> next = starts;
  for_each_edge([&](Node from, Edge edge, Id action) {
    actions[next[from]] = action;
    edges[next[from]++] = edge;
  });
}

}  // namespace crtr::pddl
