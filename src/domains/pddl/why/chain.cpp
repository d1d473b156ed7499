// All that a goal needs and cannot have forms a graph. The cause is where that ends: at something
// that no action can supply, or in a circle that nothing leads into.
#include "domains/pddl/why/chain.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/watch.h"
#include "domains/pddl/why/links.h"
#include "domains/pddl/why/why.h"
#include "domains/pddl/wording.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kMostWork = 3'000'000;
constexpr std::size_t kMostClashesSought = 16;
/// Of a longer chain, only so many links are shown at each end.
constexpr std::size_t kLinksAtEnd = 2;

using Path = std::vector<std::size_t>;

bool can_change(const Lack& lack) { return lack.kind == Lack::Kind::changing; }

class Chainer {
 public:
  Chainer(const Task& task, const Condition& goal, const Reach& reach, const FindClash& find_clash)
      : task_(task), goal_(goal), finder_(task, reach), find_clash_(find_clash), nodes_(1) {}

  std::string run() {
    std::optional<std::size_t> dead_end;
    for (; explored_ < nodes_.size() && finder_.work() < kMostWork; ++explored_) {
      const Ending ending = explore(explored_);
      if (ending.is_telling) return ended(explored_);
      if (nodes_[explored_].needs.empty() && !dead_end) dead_end = explored_;
    }
    return dead_end ? ended(*dead_end) : round_a_circle();
  }

 private:
  /// The first is the goal, and has no literal.
  struct Node {
    Literal literal;
    std::size_t parent = 0;
    Path needs;
  };
  /// The best way that lacks what no action supplies.
  struct Ending {
    std::optional<Way> way;
    std::size_t lack = 0;
    bool is_telling = false;      ///< It lacks only a value, or a fact that the task has swapped.
    std::vector<Way> whole_ways;  ///< Some that lack nothing.
  };

  void for_each_way(std::size_t node, const WayFinder::OnWay& on_way) {
    const Literal literal = nodes_[node].literal;
    node == 0 ? finder_.for_each(goal_, on_way) : finder_.for_each(literal, on_way);
  }

  /// Finds what a node needs by the ways that lack least, if it has not yet.
  Ending explore(std::size_t node) {
    Ending ending;
    std::tuple<bool, std::size_t, bool> best;
    std::vector<Literal> needs;
    std::size_t fewest = ~std::size_t{0};
    for_each_way(node, [&](const Way& way) {
      const auto fixed = std::ranges::min_element(way.lacks, {}, [](const Lack& lack) {
        return std::pair(can_change(lack), lack.kind == Lack::Kind::value);
      });
      if (way.lacks.empty()) {
        if (find_clash_ && ending.whole_ways.size() < kMostClashesSought)
          ending.whole_ways.push_back(way);
      } else if (!can_change(*fixed)) {
        // A road that is missing also lacks its length.
        const auto others = std::ranges::count_if(way.lacks, [&](const Lack& lack) {
          return &lack != &*fixed && lack.kind != Lack::Kind::value;
        });
        const bool is_likely =
            fixed->kind == Lack::Kind::value || is_swapped(task_, finder_, *fixed);
        const bool is_absurd = std::ranges::count(way.lacks, Lack::Kind::equality, &Lack::kind) > 0;
        const std::tuple rank(is_absurd, static_cast<std::size_t>(others), !is_likely);
        if (ending.way && rank >= best) return;
        best = rank;
        ending.way = way;
        ending.lack = fixed - way.lacks.begin();
        ending.is_telling = is_likely && others == 0;
      } else if (way.lacks.size() <= fewest) {
        if (std::exchange(fewest, way.lacks.size()) > way.lacks.size()) needs.clear();
        for (const Lack& lack : way.lacks) needs.push_back(lack.literal);
      }
    });
    // A way that has all its needs, one at a time, is nearer to working than any other.
    if (!ending.whole_ways.empty()) return {.whole_ways = std::move(ending.whole_ways)};
    for (const Literal& literal : nodes_[node].needs.empty() ? needs : std::vector<Literal>{}) {
      const auto [place, fresh] = places_.try_emplace(literal, nodes_.size());
      if (fresh) nodes_.push_back({literal, node});
      if (std::ranges::count(nodes_[node].needs, place->second) == 0)
        nodes_[node].needs.push_back(place->second);
    }
    return ending;
  }

  Path path_to(std::size_t node) const {
    Path path{node};
    while (path.back() != 0) path.push_back(nodes_[path.back()].parent);
    std::ranges::reverse(path);
    return path;
  }

  std::string by(const Way& way) const {
    return way.action == nullptr ? "" : shown_step(task_, way) + ", which needs ";
  }

  /// From the step that would make `from` true to `to`, which that step needs.
  std::string link(std::size_t from, std::size_t to) {
    std::string text;
    std::size_t fewest = ~std::size_t{0};
    for_each_way(from, [&](const Way& way) {
      const auto lack = std::ranges::find(way.lacks, nodes_[to].literal, &Lack::literal);
      if (lack == way.lacks.end() || way.lacks.size() >= fewest ||
          !std::ranges::all_of(way.lacks, can_change))
        return;
      fewest = way.lacks.size();
      text = by(way) + shown_lack(task_, way, *lack);
    });
    return text.empty() ? shown_literal(task_, nodes_[to].literal) : text;
  }

  /// The needs along `path`, and then `last`, as a sentence without its end.
  std::string told(const Path& path, const std::string& last = "") {
    const Variables& variables = task_.statement.goal_variables;
    std::string text = '`' +
                       shown_condition(task_.vocabulary(), goal_, variables,
                                       std::vector(variables.size(), kNoObject)) +
                       '`';
    const bool is_literal =
        goal_.kind == Condition::Kind::atom || goal_.kind == Condition::Kind::equal;
    const bool has_choice =
        goal_.kind == Condition::Kind::any || goal_.kind == Condition::Kind::exists;
    std::string joint = has_choice ? " needs, for instance, " : " needs ";
    const std::size_t first = is_literal ? 1 : 0;
    if (path.size() <= first + 1 && (last.empty() || path.size() == first))
      return text + " cannot be reached";
    for (std::size_t i = first; i + 1 < path.size(); ++i) {
      if (i == first + kLinksAtEnd && i + 1 + kLinksAtEnd + 1 < path.size()) {
        const std::size_t skipped = path.size() - 1 - kLinksAtEnd - i;
        i += skipped;
        text += fmt::format(". By way of {} more steps, that needs {}", skipped,
                            shown_literal(task_, nodes_[path[i]].literal));
      }
      text += std::exchange(joint, ", which needs ") + link(path[i], path[i + 1]);
    }
    return last.empty() ? text : text + joint + last;
  }

  std::string ended(std::size_t node) {
    const Ending ending = explore(node);
    const Path path = path_to(node);
    for (const Way& way : ending.whole_ways) {
      if (const std::vector<std::string> parts = find_clash_(way); !parts.empty() && node > 0)
        return told(path, by(way) + never_together(parts)) + '.';
    }
    if (ending.way) {
      const Lack& lack = ending.way->lacks[ending.lack];
      return told(path, by(*ending.way) + shown_lack(task_, *ending.way, lack)) + '.' +
             remark_on(task_, finder_, *ending.way, lack);
    }
    bool has_way = node == 0;
    for_each_way(node, [&](const Way& /*way*/) { has_way = true; });
    return has_way ? unreachable(path)
                   : told(path) + '.' + remark_on_unmade(task_, nodes_[node].literal);
  }

  std::string unreachable(const Path& path) {
    const std::string text = told(path);
    return text + (text.ends_with("reached") ? "." : ", which cannot be reached.");
  }

  /// The nodes that `start` leads to, the nearest first, each with the one before it.
  std::vector<std::pair<std::size_t, std::size_t>> spread(std::size_t start,
                                                          const std::vector<Path>& edges) const {
    check_stop();
    std::vector<std::pair<std::size_t, std::size_t>> found{{start, 0}};
    std::vector<bool> is_found(nodes_.size());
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
              const std::function<bool(std::size_t)>& wanted) const {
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

  std::string round_a_circle() {
    std::vector<Path> forward;
    std::vector<Path> backward(nodes_.size());
    for (const Node& node : nodes_) {
      for (const std::size_t need : node.needs) backward[need].push_back(forward.size());
      forward.push_back(node.needs);
    }
    // Go on to nodes that do not lead back, until all that are left need only each other.
    Path circle{0};
    for (std::size_t inside = 0; true;) {
      std::vector<bool> leads_back(nodes_.size());
      for (const auto& [node, before] : spread(inside, backward)) leads_back[node] = true;
      circle.clear();
      for (const auto& [node, before] : spread(inside, forward)) circle.push_back(node);
      const auto further = std::find_if(circle.rbegin(), circle.rend(),
                                        [&](std::size_t node) { return !leads_back[node]; });
      if (further == circle.rend()) break;
      inside = *further;
    }
    const std::size_t entry = std::ranges::min(circle);
    Path path = path_to(entry);
    if (nodes_[entry].needs.empty()) return unreachable(path);
    const Id predicate = nodes_[entry].literal.predicate;
    if (!extend(path, forward,
                [&](std::size_t node) { return nodes_[node].literal.predicate != predicate; })) {
      // Places that lead only to each other lack a road from outside.
      const Ending ending = explore(entry);
      if (ending.way && std::ranges::none_of(ending.way->lacks, can_change)) return ended(entry);
      path.push_back(nodes_[entry].needs[0]);
    }
    const Path before(path.begin(), path.end() - 1);
    const auto is_earlier = [&](std::size_t node) { return std::ranges::count(before, node) > 0; };
    if (!is_earlier(path.back())) extend(path, forward, is_earlier);
    return told(path) + " again. None of these holds at the start, so none can come first.";
  }

  const Task& task_;
  const Condition& goal_;
  WayFinder finder_;
  const FindClash& find_clash_;
  std::vector<Node> nodes_;
  std::map<Literal, std::size_t> places_;
  std::size_t explored_ = 0;
};

}  // namespace

std::string chain_from(const Task& task, const Condition& goal, const Reach& reach,
                       const FindClash& find_clash) {
  return Chainer(task, goal, reach, find_clash).run();
}

}  // namespace crtr::pddl
