#include "pddl/why/need_graph.h"

#include <algorithm>

#include "core/watch.h"
#include "pddl/why/links.h"

namespace crtr::pddl {
namespace {

using Path = NeedGraph::Path;
using CauseKind = NeedGraph::Cause::Kind;

constexpr std::size_t kMostFinderWork = 2'000'000;
constexpr std::size_t kMostWholeWays = 16;
/// A dead end among more is likely to come of objects that nobody would choose.
constexpr double kMostChoices = 8;

/// The nodes that `start` leads to, the nearest first, each with the place of the one before it.
std::vector<std::pair<std::size_t, std::size_t>> spread(std::size_t start,
                                                        const std::vector<Path>& edges) {
  check_stop();
  std::vector<std::pair<std::size_t, std::size_t>> found{{start, 0}};
  std::vector<bool> is_found(edges.size());
  is_found[start] = true;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const std::size_t other : edges[found[next].first]) {
      if (!is_found[other]) found.emplace_back(other, next);
      is_found[other] = true;
    }
  }
  return found;
}

/// Lengthens `path` to the nearest other node that is `wanted`, if there is one.
bool extend(Path& path, const std::vector<Path>& edges,
            const std::function<bool(std::size_t)>& wanted) {
  const auto found = spread(path.back(), edges);
  const auto end = std::find_if(found.begin() + 1, found.end(),
                                [&](const auto& each) { return wanted(each.first); });
  if (end == found.end()) return false;
  const std::ptrdiff_t size = std::ssize(path);
  for (std::size_t at = end - found.begin(); at != 0; at = found[at].second)
    path.push_back(found[at].first);
  std::reverse(path.begin() + size, path.end());
  return true;
}

std::vector<Path> reversed(const std::vector<Path>& edges) {
  std::vector<Path> backward(edges.size());
  for (std::size_t node = 0; node < edges.size(); ++node) {
    for (const std::size_t other : edges[node]) backward[other].push_back(node);
  }
  return backward;
}

/// The earliest of some nodes that the first leads to, and that lead only to each other.
std::size_t last_circle(const std::vector<Path>& forward) {
  const std::vector<Path> backward = reversed(forward);
  for (std::size_t inside = 0; true;) {
    std::vector<bool> leads_back(forward.size());
    for (const auto& [node, before] : spread(inside, backward)) leads_back[node] = true;
    const auto found = spread(inside, forward);
    const auto further = std::find_if(found.rbegin(), found.rend(),
                                      [&](const auto& each) { return !leads_back[each.first]; });
    if (further == found.rend()) return std::ranges::min(found).first;
    inside = further->first;
  }
}

}  // namespace

void NeedGraph::for_each_way(std::size_t node, const WayFinder::OnWay& on_way) {
  node == 0 ? finder_.for_each(goal_, on_way) : finder_.for_each(literal(node), on_way);
}

NeedGraph::Ending NeedGraph::ending_of(std::size_t node) {
  Ending ending;
  std::tuple<bool, std::ptrdiff_t, bool> best;
  std::size_t fewest = ~std::size_t{0};
  for_each_way(node, [&](const Way& way) {
    const auto fixed = std::ranges::min_element(way.lacks, {}, [](const Lack& lack) {
      return std::pair(lack.can_change(), lack.kind == Lack::Kind::value);
    });
    if (way.lacks.empty()) {
      if (is_exact_ && ending.whole_ways.size() < kMostWholeWays) ending.whole_ways.push_back(way);
    } else if (!fixed->can_change()) {
      // A road that is missing also lacks its length.
      const auto others = std::ranges::count_if(way.lacks, [&](const Lack& lack) {
        return &lack != &*fixed && lack.kind != Lack::Kind::value;
      });
      const bool is_likely =
          fixed->kind == Lack::Kind::value || swapped_row(task_, finder_, *fixed);
      const bool is_absurd = std::ranges::count(way.lacks, Lack::Kind::equality, &Lack::kind) > 0;
      const std::tuple rank(is_absurd, others, !is_likely);
      if (ending.way && rank >= best) return;
      best = rank;
      ending.way = way;
      ending.lack = fixed - way.lacks.begin();
      ending.is_telling = is_likely && others == 0;
      ending.is_absurd = is_absurd;
    } else if (way.lacks.size() <= fewest) {
      if (std::exchange(fewest, way.lacks.size()) > way.lacks.size()) ending.needs.clear();
      for (const Lack& lack : way.lacks) ending.needs.push_back(lack.literal);
    }
  });
  // A way that has all its needs, one at a time, is nearer to working than any other.
  if (!ending.whole_ways.empty()) return {.whole_ways = std::move(ending.whole_ways)};
  return ending;
}

NeedGraph::Cause NeedGraph::find_cause() {
  // Whether it is absurd, whether it is one of many, and its node.
  std::optional<std::tuple<bool, bool, std::size_t>> best_end;
  std::optional<std::size_t> first_swap;
  for (; explored_ < nodes_.size() && finder_.work() < kMostFinderWork; ++explored_) {
    const std::size_t node = explored_;
    if (node > 1 && is_misplaced(literal(node))) return {CauseKind::start, path_to(node)};
    const Ending ending = ending_of(node);
    // Any order, such as that of numbers, has facts that would help if they were swapped.
    if (ending.is_telling &&
        (ending.way->lacks[ending.lack].kind == Lack::Kind::value || is_place(node, ending.needs)))
      return {CauseKind::ending, path_to(node)};
    if (ending.is_telling && !first_swap) first_swap = node;
    add_needs(node, ending.needs);
    const std::tuple rank(ending.is_absurd, nodes_[node].choices > kMostChoices, node);
    if (ending.needs.empty()) best_end = std::min(best_end.value_or(rank), rank);
  }
  const bool is_doubtful = !best_end || std::get<0>(*best_end) || std::get<1>(*best_end);
  if (is_doubtful && first_swap) return {CauseKind::ending, path_to(*first_swap)};
  const Edges edges = without_dead_ends();
  if (!best_end || (is_doubtful && !edges[0].empty() && !is_exact_)) return circle_in(edges);
  return dead_end(std::get<2>(*best_end));
}

void NeedGraph::add_needs(std::size_t node, const std::vector<GroundLiteral>& needs) {
  Path own;
  std::map<Id, double> alike;
  for (const GroundLiteral& need : needs) {
    const auto [place, fresh] = places_.try_emplace(need, nodes_.size());
    if (fresh) nodes_.push_back({need, node});
    if (std::ranges::count(own, place->second) > 0) continue;
    own.push_back(place->second);
    ++alike[need.predicate];
  }
  const bool is_on_map = is_place(node, needs);
  for (const std::size_t need : own) {
    if (nodes_[need].parent == node)
      nodes_[need].choices =
          nodes_[node].choices * (is_on_map ? 1 : alike[literal(need).predicate]);
  }
  nodes_[node].needs = std::move(own);
}

/// Whether the start has it with two objects swapped, in a form that no action would make.
bool NeedGraph::is_misplaced(const GroundLiteral& wanted) {
  const auto row = swapped_row(task_, finder_, {Lack::Kind::fixed, wanted});
  if (!row || !starts_with_none_like(task_, finder_, wanted)) return false;
  bool is_natural = false;
  finder_.for_each(GroundLiteral{wanted.predicate, false, *row}, [&](const Way& way) {
    is_natural |= std::ranges::all_of(way.lacks, &Lack::can_change);
  });
  return !is_natural;
}

/// Whether it needs only others of its kind, as a place on a map does.
bool NeedGraph::is_place(std::size_t node, std::span<const GroundLiteral> needs) const {
  return std::ranges::all_of(needs, [&](const GroundLiteral& need) {
    return node > 0 && need.predicate == literal(node).predicate;
  });
}

Path NeedGraph::path_to(std::size_t node) const {
  Path path{node};
  while (path.back() != 0) path.push_back(nodes_[path.back()].parent);
  std::ranges::reverse(path);
  return path;
}

NeedGraph::Cause NeedGraph::dead_end(std::size_t node) {
  const Ending ending = ending_of(node);
  // No road would help one who is nowhere.
  const bool is_nowhere =
      ending.way && std::ranges::any_of(ending.way->lacks, [&](const Lack& lack) {
        return lack.can_change() && lack.literal.predicate == literal(node).predicate;
      });
  const bool is_unmade = !ending.way && ending.whole_ways.empty();
  return {node > 0 && (is_unmade ||
                       (is_nowhere && starts_with_none_like(task_, finder_, literal(node))))
              ? CauseKind::start
              : CauseKind::ending,
          path_to(node)};
}

/// Also without the nodes that lead only to those.
NeedGraph::Edges NeedGraph::without_dead_ends() const {
  Edges forward;
  Path dead;
  for (const Node& node : nodes_) {
    if (node.needs.empty() && forward.size() < explored_) dead.push_back(forward.size());
    forward.push_back(node.needs);
  }
  const Edges backward = reversed(forward);
  for (std::size_t next = 0; next < dead.size(); ++next) {
    check_stop_at(next);
    for (const std::size_t other : backward[dead[next]]) {
      std::erase(forward[other], dead[next]);
      if (forward[other].empty()) dead.push_back(other);
    }
  }
  return forward;
}

NeedGraph::Cause NeedGraph::circle_in(const Edges& forward) {
  const std::size_t entry = last_circle(forward);
  Path path = path_to(entry);
  if (forward[entry].empty()) return {entry > 0 ? CauseKind::start : CauseKind::ending, path};
  // An atom with no arguments, such as (hand-empty), is the likeliest to be forgotten.
  const auto is_plain = [&](std::size_t node) { return literal(node).objects.empty(); };
  const auto is_other = [&](std::size_t node) {
    return literal(node).predicate != literal(entry).predicate;
  };
  if (!extend(path, forward, is_plain) && !extend(path, forward, is_other)) {
    // Places that lead only to each other lack a road from outside, or anyone to take it.
    const Ending ending = ending_of(entry);
    if (ending.way && std::ranges::none_of(ending.way->lacks, &Lack::can_change))
      return {CauseKind::ending, path};
    path.push_back(forward[entry][0]);
    if (starts_with_none_like(task_, finder_, literal(entry))) return {CauseKind::start, path};
  }
  const Path before(path.begin(), path.end() - 1);
  const auto is_earlier = [&](std::size_t node) { return std::ranges::count(before, node) > 0; };
  if (!is_earlier(path.back())) extend(path, forward, is_earlier);
  return {CauseKind::circle, path};
}

}  // namespace crtr::pddl
