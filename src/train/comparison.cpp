#include "train/comparison.h"

#include <algorithm>
#include <cmath>

#include "core/costs.h"
#include "core/fail.h"
#include "core/watch.h"
#include "crtr/solver.h"
#include "text/strings.h"

namespace crtr {
namespace {

constexpr std::size_t kMostMatches = 64;

/// The time is shared out among so many instances. If their searches end early, more follow. A
/// search for any plan at all shows nothing if it is cut short, so it gets longer.
std::size_t planned_matches(const Domain& domain) { return domain.optimises() ? 16 : 8; }

/// On how many instances the model did better, and worse.
struct Wins {
  int better = 0, worse = 0;

  void add(bool is_better, bool is_worse) {
    better += is_better ? 1 : 0;
    worse += is_worse ? 1 : 0;
  }

  /// The two-sided sign test. With two figures put to it, chance passes once in twenty at most.
  bool are_beyond_chance() const {
    const int count = better + worse;
    double tail = 0;
    double term = std::pow(0.5, count);
    for (int k = 0; k <= std::min(better, worse); ++k) {
      tail += term;
      term *= static_cast<double>(count - k) / (k + 1);
    }
    return 2 * tail <= 0.025;
  }
  bool favour_model() const { return better > worse && are_beyond_chance(); }
  bool favour_off() const { return worse > better && are_beyond_chance(); }
};

bool has_plan(const Result& result) { return result.status == Status::solved; }

bool is_better_plan(const Result& one, const Result& other) {
  return has_plan(one) && (!has_plan(other) || is_cheaper(one.loss(), other.loss()));
}

/// By more than a busy machine or the start of a search would explain.
bool is_sooner(const Result& one, const Result& other) {
  return has_plan(one) && (!has_plan(other) || 1.5 * one.seconds + 0.001 < other.seconds);
}

std::string figures_in_words(const Comparison& c, bool both_solved_any, bool optimises) {
  std::string text = fmt::format("On {} that it did not train on, with {:.3f} s for each search, ",
                                 counted(c.instances, "instance"), c.seconds);
  if (c.solved + c.solved_off == 0) return text + "neither the model nor learning off solved any.";
  const bool solved_all = c.solved == c.instances && c.solved_off == c.instances;
  if (!solved_all)
    text += fmt::format("the model solved {} and learning off solved {}.", c.solved, c.solved_off);
  if (!both_solved_any) return text;
  text +=
      fmt::format("{}the model's plans cost {:.6g} on average, against {:.6g} with learning off",
                  solved_all ? "" : " Where both did, ", c.cost, c.cost_off);
  if (optimises) return text + '.';
  return text + fmt::format(", and took {:.3f} s against {:.3f} s.", c.time, c.time_off);
}

std::string finding_in_words(const Comparison& c, const Wins& plans, const Wins& times,
                             bool optimises) {
  if (c.solved + c.solved_off == 0)
    return "So it is not known whether the model helps; try eval, with and without --model none.";
  const auto score = [](const Wins& wins, const char* better, const char* worse) {
    return fmt::format("{} on {} and {} on {}", better, wins.better, worse, wins.worse);
  };
  const std::string by_plans = score(plans, "did better", "worse");
  const std::string by_times = score(times, "was sooner", "later");
  if (c.helps && plans.favour_model()) return fmt::format("The model helps: it {}.", by_plans);
  if (c.helps)
    return fmt::format("The model helps with time{}: it {}.",
                       plans.favour_off() ? ", at the price of dearer plans" : "", by_times);
  constexpr double kSecondsOfAnEasyOne = 0.1;
  if (!optimises && c.solved == c.instances && c.solved_off == c.instances &&
      c.time_off < kSecondsOfAnEasyOne && plans.better + plans.worse == 0)
    return "These are too easy to tell whether the model helps; try a larger one, with and without "
           "--model none.";
  if (plans.favour_off() || times.favour_off())
    return fmt::format("The model is no help: it {}. Train for longer, or solve with --model none.",
                       plans.favour_off() ? by_plans : by_times);
  if (plans.favour_model() || times.favour_model())
    return "The model is no clear help: it is ahead where it finds a plan, but finds fewer.";
  if (!Wins{static_cast<int>(c.instances), 0}.are_beyond_chance())
    return "That is too few instances to tell whether the model helps.";
  if (plans.better + plans.worse == 0)
    return "The model is no help here: the two did equally well.";
  return fmt::format("The model is no clear help: it {}, which may be chance.", by_plans);
}

Comparison no_comparison(std::string_view cause) {
  return {.verdict = fmt::format("The model was not compared with learning off, as {}.", cause)};
}

/// Only the time limits these searches, so that neither gives up before the other.
Solver solver_within(double seconds, const Domain& domain, Model model) {
  // A search by stages has a plan at once, so it is compared by what it makes of the time.
  const bool improve = model.search.algorithm == Algorithm::stages;
  return {domain,
          std::move(model),
          {.budget = 1'000'000'000, .seconds = seconds, .threads = 1, .improve = improve}};
}

}  // namespace

Comparison conclude(std::span<const Match> matches, double seconds, bool optimises) {
  if (matches.empty()) return no_comparison("the time ran out");
  Comparison c{.instances = matches.size(), .seconds = seconds};
  Wins plans;
  Wins times;
  double both = 0;
  for (const auto& [learned, off] : matches) {
    c.solved += has_plan(learned) ? 1 : 0;
    c.solved_off += has_plan(off) ? 1 : 0;
    plans.add(is_better_plan(learned, off), is_better_plan(off, learned));
    if (!optimises || (learned.optimal && off.optimal))
      times.add(is_sooner(learned, off), is_sooner(off, learned));
    if (!has_plan(learned) || !has_plan(off)) continue;
    ++both;
    c.cost += learned.cost;
    c.cost_off += off.cost;
    c.time += learned.seconds;
    c.time_off += off.seconds;
  }
  for (double* sum : {&c.cost, &c.cost_off, &c.time, &c.time_off}) *sum /= std::max(both, 1.0);
  c.helps = c.solved >= c.solved_off && (plans.favour_model() || times.favour_model());
  c.verdict = figures_in_words(c, both > 0, optimises) + '\n' +
              finding_in_words(c, plans, times, optimises);
  return c;
}

Comparison compare_with_learning_off(const TrainingSource& source, const Model& model,
                                     bool generates, std::uint64_t seed, double seconds) {
  const Stopwatch clock;
  const Domain& domain = *source.domain;
  std::vector<std::size_t> held_out;
  if (!generates) {
    std::ranges::copy(source.teacher->held_out(), std::back_inserter(held_out));
    if (held_out.empty())
      return no_comparison("it learnt from all its instances. Given 8 or more, it holds some out");
    // Files tend to be in order of size, and the time may not reach to the last.
    Rng(seed).shuffle(held_out);
  }
  const std::size_t count = std::min(generates ? SIZE_MAX : held_out.size(), kMostMatches);
  // A tenth is left for making the instances and starting the searches.
  const double each =
      0.9 * seconds / static_cast<double>(2 * std::min(count, planned_matches(domain)));
  Solver learned = solver_within(each, domain, model);
  Solver off = solver_within(
      each, domain,
      {.domain = model.domain, .learner = std::string(kNoLearner), .search = model.search});
  std::vector<Match> matches;
  const auto play = [&] {
    // Whether a match begins must not depend on how it would end.
    while (matches.size() < count && clock.seconds() + 2 * each < seconds) {
      const std::array instance{
          generates ? Instance{.problem = generate_problem(domain, matches.size(), seed)}
                    : source.teacher->instances()[held_out[matches.size()]]};
      matches.push_back({learned.solve(instance).at(0), off.solve(instance).at(0)});
    }
  };
  try {
    run_within(seconds - clock.seconds(), play);
  } catch (const NoGenerator&) {
    return no_comparison("the domain makes no instances to try it on");
  }
  return conclude(matches, each, domain.optimises() || model.search.algorithm == Algorithm::stages);
}

}  // namespace crtr
