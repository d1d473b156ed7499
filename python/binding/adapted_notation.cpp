// Plans of a domain in Python, by the names in its `moves` or else the labels that it lists.
#include <fmt/ranges.h>

#include <algorithm>

#include "adapted_domain.h"
#include "text/strings.h"

namespace crtr::python {
namespace {

/// Takes one of `names` from the front of `text`, and returns its index. A name may hold spaces, as
/// a tuple's does, so the longest that fits is taken.
std::optional<std::size_t> take_name(std::span<const std::string> names, std::string_view& text) {
  const auto fit = [&](const std::string& name) {
    const bool ends = text.size() <= name.size() || trim(text.substr(name.size(), 1)).empty();
    return ends && text.starts_with(name) ? name.size() : 0;
  };
  const auto name = std::ranges::max_element(names, {}, fit);
  if (name == names.end() || fit(*name) == 0) return std::nullopt;
  text.remove_prefix(name->size());
  return name - names.begin();
}

}  // namespace

Plan AdaptedDomain::parse_plan(const Problem& problem, std::string_view text) const {
  const auto more = [&] { return !(text = trim(text)).empty(); };
  if (names_.empty()) {
    return calling_python([&] {
      return follow_labels(problem, more, [&](auto legal) { return take_name(legal, text); });
    });
  }
  Plan plan;
  while (more()) {
    const std::optional<std::size_t> move = take_name(names_, text);
    if (!move) fail("'{}' is not a move's name", split(text, " \t").front());
    plan.push_back(static_cast<Move>(*move));
  }
  return plan;
}

Plan AdaptedDomain::plan_of(const Problem& problem, nb::handle labels) const {
  if (!names_.empty()) return nb::cast<Plan>(adapter_.attr("indices")(labels));
  std::vector<std::string> all;
  for (const nb::handle label : labels)
    all.push_back(nb::cast<std::string>(adapter_.attr("name_of")(label)));
  std::span<const std::string> names = all;
  return follow_labels(
      problem, [&] { return !names.empty(); },
      [&](std::span<const std::string> legal) {
        const auto found = std::ranges::find(legal, names.front());
        names = names.subspan(1);
        return found == legal.end() ? std::nullopt
                                    : std::optional<std::size_t>(found - legal.begin());
      });
}

/// Only the legal moves have known labels, so any other word ends the plan with an illegal move.
Plan AdaptedDomain::follow_labels(
    const Problem& problem, const std::function<bool()>& more,
    const std::function<std::optional<std::size_t>(std::span<const std::string>)>& choose) const {
  Plan plan;
  State state = problem.start;
  while (more()) {
    const auto listing = listing_of(problem, state);
    std::vector<std::string> names;
    for (const Listing::Entry& entry : listing->entries)
      names.push_back(
          nb::cast<std::string>(adapter_.attr("name_of")(listing->labels[entry.place])));
    const std::optional<std::size_t> index = choose(names);
    if (!index) {
      Move unused = 0;
      while (unused < kMostMoves - 1 && listing->find(unused) != nullptr) ++unused;
      plan.push_back(unused);
      break;
    }
    plan.push_back(listing->entries[*index].move);
    std::ranges::copy(listing->child(listing->entries[*index]), state.begin());
  }
  return plan;
}

nb::list AdaptedDomain::labels_of(const Problem& problem, const Plan& plan) const {
  nb::list labels;
  State state = problem.start;
  State child = state;
  for (const Move move : plan) {
    labels.append(label_of(problem, state, move));
    if (names_.empty() && AdaptedDomain::apply(problem, state, move, child)) state.swap(child);
  }
  return labels;
}

std::string AdaptedDomain::format_plan(const Problem& problem, const Plan& plan) const {
  if (names_.empty()) {
    return calling_python(
        [&] { return nb::cast<std::string>(adapter_.attr("text_of")(labels_of(problem, plan))); });
  }
  std::vector<std::string_view> names;
  for (const Move move : plan) names.emplace_back(names_.at(move));
  return fmt::to_string(fmt::join(names, " "));
}

}  // namespace crtr::python
