#include "pddl/why/chain.h"

#include <fmt/format.h>

#include <algorithm>

#include "pddl/why/links.h"
#include "pddl/why/need_graph.h"
#include "pddl/why/why.h"
#include "pddl/wording.h"

namespace crtr::pddl {
namespace {

using Path = NeedGraph::Path;

/// Of a longer chain, only so many links are shown at each end.
constexpr std::size_t kLinksAtEnd = 2;

class Teller {
 public:
  Teller(const Task& task, const Condition& goal, const Reach& reach, const FindClash& find_clash)
      : task_(task),
        goal_(goal),
        finder_(task, reach),
        find_clash_(find_clash),
        graph_(task, goal, finder_, static_cast<bool>(find_clash)) {}

  std::string run() {
    const auto [kind, path] = graph_.find_cause();
    if (kind == NeedGraph::Cause::Kind::circle)
      return told(path) + " again. None of these holds at the start, so none can come first.";
    if (kind == NeedGraph::Cause::Kind::start)
      return told(path) + '.' + remark_on_start(task_, finder_, graph_.literal(path.back()));
    const NeedGraph::Ending ending = graph_.ending_of(path.back());
    for (const Way& way : ending.whole_ways) {
      if (const std::vector<std::string> parts = find_clash_(way);
          !parts.empty() && path.size() > 1)
        return told(path, by(way) + never_together(parts)) + '.';
    }
    if (!ending.way) {
      const std::string text = told(path);
      return text + (text.ends_with("reached") ? "." : ", which cannot be reached.");
    }
    const Lack& lack = ending.way->lacks[ending.lack];
    return told(path, by(*ending.way) + shown_lack(task_, *ending.way, lack)) + '.' +
           remark_on(task_, finder_, *ending.way, lack);
  }

 private:
  std::string by(const Way& way) const {
    return way.action == nullptr ? "" : shown_step(task_, way) + ", which needs ";
  }

  /// From the step that would make `from` true to `to`, which that step needs.
  std::string link(std::size_t from, std::size_t to) {
    std::string text = shown_literal(task_, graph_.literal(to));
    std::size_t fewest = ~std::size_t{0};
    graph_.for_each_way(from, [&](const Way& way) {
      const auto lack = std::ranges::find(way.lacks, graph_.literal(to), &Lack::literal);
      if (lack == way.lacks.end() || way.lacks.size() >= fewest ||
          !std::ranges::all_of(way.lacks, &Lack::can_change))
        return;
      fewest = way.lacks.size();
      text = by(way) + shown_lack(task_, way, *lack);
    });
    return text;
  }

  /// The needs along `path`, and then `last`, as a sentence without its end.
  std::string told(const Path& path, const std::string& last = "") {
    const Variables& variables = task_.statement.goal_variables;
    const std::vector<Object> none(variables.size(), kNoObject);
    std::string text = '`' + shown_condition(task_.vocabulary(), goal_, variables, none) + '`';
    const bool has_choice =
        goal_.kind == Condition::Kind::any || goal_.kind == Condition::Kind::exists;
    std::string joint = has_choice ? " needs, for instance, " : " needs ";
    // A goal that is a literal is the second node too.
    const std::size_t first =
        goal_.kind == Condition::Kind::atom || goal_.kind == Condition::Kind::equal ? 1 : 0;
    if (path.size() <= first + (last.empty() ? 1 : 0)) return text + " cannot be reached";
    for (std::size_t i = first; i + 1 < path.size(); ++i) {
      if (i == first + kLinksAtEnd && i + kLinksAtEnd + 2 < path.size()) {
        const std::size_t skipped = path.size() - 1 - kLinksAtEnd - i;
        i += skipped;
        text += fmt::format(". By way of {} more steps, that needs {}", skipped,
                            shown_literal(task_, graph_.literal(path[i])));
      }
      text += std::exchange(joint, ", which needs ") + link(path[i], path[i + 1]);
    }
    return last.empty() ? text : text + joint + last;
  }

  const Task& task_;
  const Condition& goal_;
  WayFinder finder_;
  const FindClash& find_clash_;
  NeedGraph graph_;
};

}  // namespace

std::string chain_from(const Task& task, const Condition& goal, const Reach& reach,
                       const FindClash& find_clash) {
  return Teller(task, goal, reach, find_clash).run();
}

}  // namespace crtr::pddl
