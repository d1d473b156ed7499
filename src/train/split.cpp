#include "train/split.h"

#include <cmath>
#include <map>
#include <ranges>

#include "core/fail.h"
#include "crtr/rng.h"
#include "progress/tasks.h"

namespace crtr {
namespace {

using Episodes = std::vector<std::size_t>;
using Prints = std::set<std::uint64_t>;

bool is_marked(const Dataset& data, std::size_t episode) {
  return data.provenance() != nullptr &&
         data.provenance()->episodes[data.number(episode)].held_out.value_or(false);
}

/// From the end of `order`, until they stand for `count` episodes.
Prints choose_held_out(const Dataset& data, const Episodes& order, std::size_t count,
                       std::span<const std::uint64_t> fingerprints, const Prints& learnt) {
  const bool has_tasks = progress::has_tasks(data);
  // One demonstration cannot show how far those of a task differ.
  const std::size_t fewest_left = has_tasks ? 2 : 1;
  const auto task_of = [&](std::size_t episode) {
    return has_tasks ? progress::task_of(data, episode) : "";
  };
  std::map<std::string_view, std::size_t> left_of_task;
  std::map<std::uint64_t, std::size_t> copies;
  for (const std::size_t episode : order) {
    ++left_of_task[task_of(episode)];
    ++copies[fingerprints[episode]];
  }
  Prints held;
  for (const std::size_t episode : order | std::views::reverse) {
    const std::uint64_t own = fingerprints[episode];
    std::size_t& left = left_of_task[task_of(episode)];
    if (count == 0 || left < copies[own] + fewest_left || learnt.contains(own) ||
        !held.insert(own).second)
      continue;
    left -= copies[own];
    count -= std::min(count, copies[own]);
  }
  return held;
}

}  // namespace

Split split_at_random(const Dataset& data, const Recipe& recipe) {
  Episodes usable;
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (data.length(episode) > 1) usable.push_back(episode);
  }
  if (usable.empty()) fail("no episode has two steps or more");
  Rng(recipe.seed, Stream::validation).shuffle(usable);
  const auto share = std::lround(recipe.holdout * static_cast<double>(usable.size()));
  const auto held =
      std::min(std::max<long>(share, recipe.holdout > 0 ? 1 : 0), std::ssize(usable) - 1);
  return {{usable.begin(), usable.end() - held}, {usable.end() - held, usable.end()}};
}

Split split_episodes(const Dataset& data, const Recipe& recipe,
                     std::span<const std::uint64_t> fingerprints, Prints learnt) {
  auto [order, last, ignored] = split_at_random(data, recipe);
  order.insert(order.end(), last.begin(), last.end());
  const auto marked = [&](std::size_t episode) { return is_marked(data, episode); };
  Split split{.is_the_files_own = recipe.holdout > 0 && std::ranges::any_of(order, marked)};
  Prints held;
  if (split.is_the_files_own) {
    for (const std::size_t episode : order)
      (marked(episode) ? held : learnt).insert(fingerprints[episode]);
  } else {
    held = choose_held_out(data, order, last.size(), fingerprints, learnt);
  }
  for (const std::size_t episode : order) {
    const std::uint64_t own = fingerprints[episode];
    (held.contains(own) && !learnt.contains(own) ? split.held_out : split.training)
        .push_back(episode);
  }
  if (split.training.empty())
    fail("the files' own split holds out every episode; to train on them, add --set holdout=0");
  return split;
}

}  // namespace crtr
