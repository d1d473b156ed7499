// The rounds of search of a SelfTeacher.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <numeric>

#include "core/watch.h"
#include "crtr/reviser.h"
#include "domain/replay.h"
#include "search/anytime/lanes.h"
#include "train/teaching/wave.h"

namespace crtr {
namespace {

/// A level rises while more than this share of its searches come to an end within their budget.
constexpr double kAimedShare = 0.7;
/// So that a kind that fails now is tried again when the model is better.
constexpr double kLeastWeight = 0.03;
/// A solved instance gets this many times less search than an unsolved one.
constexpr std::int64_t kSolvedDiscount = 4;
/// A lazy search shares its nodes among several ways, so an instance starts with this many times
/// the budget of an easier one.
constexpr std::int64_t kLazyHeadStart = 10;
/// With no plan at all after this many rounds' worth of search, the run gives up.
constexpr double kPatience = 20;

}  // namespace

struct SelfTeacher::Report {
  bool stopped = false;
  bool out_of_time = false;
  double share_of_time = 0;
  std::vector<Finding> findings;

  friend auto fields_of(Either<Report> auto& r) {
    return std::tie(r.stopped, r.out_of_time, r.share_of_time, r.findings);
  }
};

/// Those that have had the least search go next, with half as much again as they have had.
SelfTeacher::Wave SelfTeacher::wave_of_instances() const {
  Wave wave{.instances = usable_};
  std::erase_if(wave.instances, [&](std::size_t index) {
    return known_.records[index].status == Status::unsolvable;
  });
  std::ranges::stable_sort(wave.instances, {}, [&](std::size_t index) {
    const InstanceRecord& record = known_.records[index];
    return record.effort * (record.status == Status::solved ? kSolvedDiscount : 1);
  });
  const std::int64_t least = recipe_.practice_budget;
  const std::int64_t most = known_.examples.empty()
                                ? recipe_.budget
                                : std::min(recipe_.budget, known_.last_round_nodes / 4);
  const std::int64_t first = recipe_.search == Algorithm::lazy ? kLazyHeadStart * least : least;
  const std::int64_t had = wave.instances.empty() ? 0 : known_.records[wave.instances[0]].effort;
  wave.budget = std::max(least, std::min(most, std::max(first, had / 2)));
  wave.size = std::min(wave.instances.size(),
                       std::max<std::size_t>(2, Wave::kUsualSize * least / wave.budget));
  wave.instances.resize(wave.size);
  return wave;
}

SelfTeacher::Wave SelfTeacher::next_wave() const {
  if (domain_.has_features()) return next_wave_by_cost();
  const bool all_solved = std::ranges::none_of(
      known_.records, [](const InstanceRecord& each) { return each.status == Status::gave_up; });
  const double share = recipe_.instance_share / (all_solved ? kSolvedDiscount : 1);
  const auto nodes = static_cast<double>(known_.instance_nodes + known_.practice_nodes);
  if (static_cast<double>(known_.instance_nodes) <= share * nodes) return wave_of_instances();
  std::vector<double> sums;
  sums.reserve(known_.courses.size());
  for (const Course& course : known_.courses) sums.push_back(course.success + kLeastWeight);
  sums[static_cast<std::size_t>(Practice::generated)] *= !generates_             ? 0
                                                         : recipe_.generated > 0 ? recipe_.generated
                                                                                 : 1;
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const double drawn = Rng(recipe_.seed, Stream::general, known_.waves).uniform() * sums.back();
  return {.kind = static_cast<Practice>(std::ranges::upper_bound(sums, drawn) - sums.begin()),
          .budget = recipe_.practice_budget};
}

/// A place for each of the wave, filled where it is this peer's.
std::vector<std::optional<Exercise>> SelfTeacher::own_exercises(const Wave& wave,
                                                                const Peers& peers) const {
  std::vector<std::size_t> to_simplify = taught_;
  // Half of a task's goals may make another kind of task, which is worth it only as a way in.
  if (recipe_.search == Algorithm::lazy) {
    std::erase_if(to_simplify, [&](std::size_t index) {
      return known_.records[index].status == Status::solved;
    });
  }
  const Coach coach{domain_, instances_, usable_, taught_, to_simplify, known_};
  std::vector<std::optional<Exercise>> exercises(wave.size);
  for (std::size_t place = peers.rank(); place < wave.size; place += peers.count()) {
    check_stop();
    Rng rng(recipe_.seed, Stream::training, known_.waves, place + 1);
    if (!wave.kind) {
      exercises[place] = {instances_[wave.instances[place]].problem, wave.instances[place]};
    } else if (wave.kind == Practice::near_plan && domain_.has_features()) {
      exercises[place] = part_to_practise(rng);
    } else {
      const double level = known_.courses[static_cast<std::size_t>(*wave.kind)].level;
      exercises[place] = coach.make(*wave.kind, level, rng);
    }
  }
  return exercises;
}

SelfTeacher::Finding SelfTeacher::finding_of(const Exercise& exercise, const Result& result,
                                             const Wave& wave) const {
  Finding finding{.status = result.status, .nodes = std::max(result.nodes, result.evaluated)};
  if (result.status == Status::unsolvable && exercise.strayed_from)
    finding.example = {*exercise.strayed_from, {{1, exercise.problem.start}}};
  if (result.status == Status::solved) {
    finding.example.demonstration = {exercise.problem, result.plan};
    std::map<State, std::uint32_t> time_of;
    if (!result.detours.empty()) {
      for (State& state : replay(domain_, exercise.problem, result.plan))
        time_of.emplace(std::move(state), time_of.size());
    }
    // Best-first search does not count the cost so far, so then neither does the loss.
    const double counted =
        recipe_.search == Algorithm::astar ? 1 / std::max(recipe_.weight, 1.0) : 0;
    for (const Detour& detour : result.detours) {
      const auto time = time_of.find(detour.on_plan);
      if (time == time_of.end() || time_of.contains(detour.astray)) continue;
      finding.example.rivals.push_back({time->second, detour.astray, counted * detour.extra_cost});
    }
    std::ranges::stable_sort(finding.example.rivals, {}, &Rival::time);
  }
  if (!exercise.instance || (wave.kind && result.status != Status::solved)) return finding;
  finding.instance = static_cast<std::int64_t>(*exercise.instance);
  finding.record.status = result.status;
  if (result.status != Status::solved) return finding;
  const Problem& whole = instances_[*exercise.instance].problem;
  Plan plan = exercise.way_here;
  plan.insert(plan.end(), result.plan.begin(), result.plan.end());
  finding.record.plan =
      exercise.way_here.empty() ? std::move(plan) : shorten(domain_, whole, std::move(plan), 0);
  finding.record.cost = plan_loss(domain_, whole, finding.record.plan);
  // Two ways that are each in time may be late together.
  if (std::isinf(finding.record.cost)) finding.instance = -1;
  return finding;
}

void SelfTeacher::solve_own_share(const Wave& wave, const Round& round, Report& report) const {
  const std::vector<std::optional<Exercise>> exercises = own_exercises(wave, round.peers);
  std::vector<std::size_t> places;
  std::vector<Instance> problems;
  for (std::size_t place = 0; place < wave.size; ++place) {
    if (!exercises[place] ||
        domain_.is_goal(exercises[place]->problem, exercises[place]->problem.start))
      continue;
    places.push_back(place);
    problems.push_back({.problem = exercises[place]->problem});
  }
  const std::int64_t shorten =
      recipe_.shorten >= 0 ? std::min(recipe_.shorten, wave.budget) : wave.budget / 4;
  const auto take = [&](std::size_t index, const Result& result, int vote,
                        std::vector<Cousin> cousins) {
    if (result.status == Status::invalid) throw Error(result.reason);
    Finding finding = finding_of(*exercises[places[index]], result, wave);
    finding.place = places[index];
    finding.nodes += result.status == Status::solved ? shorten : 0;
    finding.vote = vote;
    finding.example.cousins = std::move(cousins);
    if (round.plans != nullptr && finding.instance >= 0)
      round.plans->offer(finding.instance, finding.record);
    report.findings.push_back(std::move(finding));
  };
  if (domain_.has_features()) return solve_by_cost(problems, wave, round, take);
  // Only a best-first search tells which states held it up, so it has the first tries.
  const bool is_first_try =
      recipe_.search == Algorithm::ends && wave.budget <= recipe_.practice_budget;
  const auto search = is_first_try ? std::optional(Algorithm::bestfs) : std::nullopt;
  Solver solver(domain_, round.model,
                {.search = search,
                 .budget = wave.budget,
                 .shorten = shorten,
                 .threads = round.threads,
                 .detours = recipe_.detours});
  const auto take_one = [&](std::size_t index, const Result& result) {
    take(index, result, 0, {});
  };
  if (problems.empty() || !domain_.reviser(problems[0].problem, 0))
    return void(solver.solve(problems, take_one));
  std::vector<Result> results;
  const auto take_all = [&] {
    const Unwatched even_after_a_stop;
    for (std::size_t index = 0; index < results.size(); ++index) take_one(index, results[index]);
  };
  try {
    solver.solve(problems,
                 [&](std::size_t /*index*/, const Result& result) { results.push_back(result); });
    std::atomic<std::size_t> next = 0;
    in_lanes(round.threads, [&](std::size_t /*lane*/) {
      for (std::size_t index = next++; index < results.size(); index = next++)
        results[index] = revised(*exercises[places[index]], results[index], wave);
    });
  } catch (const Stopped&) {
    take_all();
    throw;
  }
  take_all();
}

void SelfTeacher::take_record(std::size_t instance, const InstanceRecord& found) {
  InstanceRecord& best = known_.records[instance];
  if (best.status == Status::solved && (found.status != Status::solved || found.cost >= best.cost))
    return;
  best = {found.status, found.plan, found.cost, best.effort};
}

void SelfTeacher::absorb(const Wave& wave, std::vector<Finding> findings, BestPlans* plans) {
  std::ranges::sort(findings, {}, &Finding::place);
  std::int64_t nodes = Wave::kUsualSize;  // Even a wave that finds nothing to search takes time.
  double solved = 0;
  double ended = 0;
  double moves = 0;
  for (Finding& finding : findings) {
    nodes += finding.nodes;
    solved += finding.status == Status::solved ? 1 : 0;
    ended += finding.status != Status::gave_up ? 1 : 0;
    moves = std::max(moves, static_cast<double>(finding.example.demonstration.plan.size()));
    if (finding.instance >= 0) {
      take_record(finding.instance, finding.record);
      const InstanceRecord& best = known_.records[finding.instance];
      if (plans != nullptr) plans->offer(finding.instance, best);
      // An instance teaches its best plan, and not a worse one that this search found.
      if (!wave.kind && best.status == Status::solved &&
          (finding.status != Status::solved || best.cost < finding.record.cost))
        finding.example = {{instances_[finding.instance].problem, best.plan},
                           {},
                           std::move(finding.example.cousins)};
    }
    if (std::ranges::binary_search(held_out_, finding.instance)) continue;
    count_vote(finding.vote);
    if (!finding.example.demonstration.plan.empty()) keep(std::move(finding.example));
  }
  ++known_.waves;
  (wave.kind ? known_.practice_nodes : known_.instance_nodes) += nodes;
  for (const std::size_t instance : wave.instances) known_.records[instance].effort += wave.budget;
  if (!wave.kind) return;
  Course& course = known_.courses[static_cast<std::size_t>(*wave.kind)];
  course.success = (course.success + solved / Wave::kUsualSize) / 2;
  if (findings.empty()) return;
  // A walk much longer than any plan has only gone round in circles.
  const double highest = solved > 0 ? 4 * moves + 4 : 1000;
  course.level = std::clamp(
      course.level * std::exp(ended / static_cast<double>(findings.size()) - kAimedShare), 1.0,
      highest);
}

bool SelfTeacher::search(const Round& round) {
  const Stopwatch clock;
  const std::int64_t nodes_before = known_.instance_nodes + known_.practice_nodes;
  const auto nodes = [&] { return known_.instance_nodes + known_.practice_nodes - nodes_before; };
  for (double done = 0; done < (known_.examples.empty() ? kPatience : 1);) {
    const Wave wave = next_wave();
    Report own;
    own.stopped = !round.watched([&] {
      const double usual =
          known_.examples.empty() ? kPatience * round.seconds - clock.seconds() : round.seconds;
      run_within(std::min(usual, round.most_seconds - clock.seconds()),
                 [&] { solve_own_share(wave, round, own); });
    });
    own.out_of_time = clock.seconds() >= round.most_seconds;
    own.share_of_time = clock.seconds() / round.seconds;
    std::vector<Finding> findings;
    std::vector<Report> reports;
    for (const std::string& bytes : round.peers.gather(packed(own))) {
      Report& report = reports.emplace_back(unpacked<Report>(bytes));
      std::ranges::move(report.findings, std::back_inserter(findings));
    }
    absorb(wave, std::move(findings), round.plans);
    if (std::ranges::any_of(reports, &Report::stopped)) return false;
    if (reports[0].out_of_time) break;
    done = std::isinf(round.seconds)
               ? static_cast<double>(nodes()) / static_cast<double>(recipe_.round_nodes)
               : reports[0].share_of_time;
  }
  if (known_.examples.empty()) {
    fail(
        "nothing could be solved in {} nodes, neither an instance nor an easier one made from it, "
        "so there is nothing to learn from; add smaller instances, give the run more time, start "
        "--from a model that solves some, or give a domain of your own a goal_state",
        nodes());
  }
  if (known_.cost_unit == 0) {
    for (const Example& example : known_.examples)
      known_.cost_unit += usual_cost(domain_, example.demonstration);
    known_.cost_unit /= static_cast<double>(known_.examples.size());
  }
  ++known_.rounds;
  known_.last_round_step = round.step;
  known_.last_round_nodes = nodes();
  return true;
}

}  // namespace crtr
