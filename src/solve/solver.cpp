#include "crtr/solver.h"

#include <algorithm>

#include "core/fail.h"
#include "core/watch.h"
#include "crtr/estimator.h"
#include "method/method.h"
#include "search/solve.h"

namespace crtr {
namespace {

/// A plan in large moves says nothing of the small ones between, so some search is always worth it.
constexpr std::int64_t kLeastSpellingRoom = 1000;

/// For a domain that outlives whatever is given the pointer.
std::shared_ptr<const Domain> borrowed(const Domain& domain) {
  return {std::shared_ptr<void>(), &domain};
}

SearchSettings usual_search(const Domain& domain, const SearchSettings& stored) {
  const bool fits = !domain.optimises() || stored.algorithm == Algorithm::anytime;
  return fits ? stored : SearchSettings::defaults_for(Algorithm::anytime);
}

SearchSettings usual_search(const Domain& domain, const Model& model) {
  const bool needs_method = model.learner == kNoLearner && domain.is_beyond_walks();
  return needs_method ? SearchSettings::defaults_for(Algorithm::stages)
                      : usual_search(domain, model.search);
}

std::pair<int, int> size_of(const Problem& problem) { return {problem.rows, problem.cols}; }

}  // namespace

/// An instance, and what it takes to answer it.
struct Solver::Task {
  const Problem* problem = nullptr;
  std::optional<Result> answer;
  std::optional<State> goal;
  std::optional<Relabelled> relabelled;
  std::size_t place = 0;  ///< Among the instances.
  double seconds_to_read = 0, megabytes_to_read = 0;

  const Problem& to_search() const { return relabelled ? relabelled->problem : *problem; }
  /// The goal that search itself has to be given.
  std::optional<State> aim() const { return relabelled ? std::nullopt : goal; }

  /// How a plan that was found in `searched` becomes one for the instance, unless it is one
  /// already.
  std::optional<Target> target(const Domain& own, const Domain& searched) const {
    if (!relabelled && &searched == &own) return std::nullopt;
    const auto domain = goal ? with_goal(borrowed(own), *goal) : borrowed(own);
    const auto translate = [this, domain, &searched](const Plan& found,
                                                     std::optional<std::int64_t> room) {
      Plan plan =
          searched.spell_out(to_search(), found, room ? std::max(*room, kLeastSpellingRoom) : 0);
      if (!relabelled || relabelled->last_moves.empty()) return plan;
      plan.insert(plan.end(), relabelled->last_moves.begin(), relabelled->last_moves.end());
      return shorten(*domain, *problem, std::move(plan), room.value_or(0));
    };
    return Target{domain, problem, translate, &searched != &own};
  }
};

Solver::Solver(const Domain& domain, OpenModel open, SolverChoices choices)
    : domain_(domain),
      choices_(std::move(choices)),
      open_(std::move(open)),
      opens_each_size_(choices_.model_name.empty() && !domain.padding() && !domain.has_features()),
      settings_(choices_.settings_over(usual_search(domain, SearchSettings{}))) {}

Solver::Solver(const Domain& domain, Model model, SolverChoices choices)
    : Solver(domain, OpenModel([own = std::move(model)](const Problem& /*example*/) mutable {
               return std::move(own);
             }),
             std::move(choices)) {
  opens_each_size_ = false;
}

Solver::Solver(const Domain& domain, MakeHeuristics make, SolverChoices choices)
    : domain_(domain),
      choices_(std::move(choices)),
      make_(std::move(make)),
      settings_(choices_.settings_over(usual_search(domain, SearchSettings{}))) {}

Solver::Solver(const Domain& domain, HeuristicFactory heuristic, SolverChoices choices)
    : Solver(domain,
             MakeHeuristics([own = std::move(heuristic)](const Domain& /*aimed*/) { return own; }),
             std::move(choices)) {}

Solver::Task Solver::task_for(const Instance& instance) const {
  const Problem& problem = instance.problem;
  const auto answered = [&](Status status, std::string reason = "") {
    return Task{&problem, Result{.status = status,
                                 .nodes = status == Status::solved ? 1 : 0,
                                 .reason = std::move(reason)}};
  };
  if (!instance.error.empty()) return answered(Status::invalid, instance.error);
  if (!instance.unread.empty()) {
    Task task = answered(Status::gave_up, instance.unread);
    task.answer->seconds = instance.seconds_to_read;
    return task;
  }
  if (!choices_.goal) {
    // On a large task even the quick tests take a share of a limit, so the search makes them.
    if (is_large(problem) && (choices_.seconds || choices_.memory_mb)) return Task{&problem};
    if (domain_.is_goal(problem, problem.start))
      return domain_.has_metric(problem) ? Task{&problem} : answered(Status::solved);
    auto reason = domain_.why_unsolvable(problem);
    return reason ? answered(Status::unsolvable, std::move(*reason)) : Task{&problem};
  }
  Task task{&problem};
  try {
    task.goal = choices_.goal(problem);
  } catch (const Error& error) {
    return answered(Status::invalid, error.what());
  }
  if (task.goal->size() != problem.start.size())
    return answered(Status::invalid, "the goal has another size than the instance");
  if (task.goal == problem.start) return answered(Status::solved);
  task.relabelled = domain_.relabel(problem, *task.goal);
  // The domain's own reason would speak of pieces by names that the user never gave them.
  if (task.relabelled && domain_.why_unsolvable(task.to_search()))
    return answered(Status::unsolvable, "no sequence of moves leads to this goal");
  return task;
}

std::optional<Result> Solver::answer_at_once(const Instance& instance) const {
  return task_for(instance).answer;
}

bool Solver::opens_model_for(const std::optional<Result>& answer) const {
  return !answer || (answer->status == Status::solved && !choices_.model_name.empty());
}

void Solver::open(const Problem& example) {
  if (failure_) std::rethrow_exception(failure_);
  if (heuristic_ && (!opens_each_size_ || opened_size_ == size_of(example))) return;
  opened_size_ = size_of(example);
  try {
    searched_ = borrowed(domain_);
    if (open_) {
      model_ = open_(example);
      if (auto other = domain_.with_moves_of(model_->domain)) searched_ = std::move(other);
      settings_ = choices_.settings_over(usual_search(domain_, *model_));
      precision_ = choices_.precision_over(model_->precision);
    }
    // It serves every instance, so the first should not pay for it.
    if (const auto puzzle =
            settings_.algorithm == Algorithm::stages ? domain_.permutations(example) : std::nullopt)
      method::method_for(*puzzle, method::Purpose::search);
    heuristic_ = heuristics_for(*searched_);
  } catch (const Error&) {
    failure_ = std::current_exception();
    model_.reset();
    throw;
  }
}

HeuristicFactory Solver::heuristics_for(const Domain& domain) const {
  if (!model_) return make_(domain);
  if (model_->learner == kNoLearner) return [&domain] { return domain.plain_heuristic(); };
  const auto make = [&] {
    const bool aimed = &domain != searched_.get();
    if (aimed && searched_.get() != &domain_)
      fail("this model's moves lead only to the usual goal");
    if (aimed && !model_->architecture.reads_goal()) {
      fail(
          "a {} model knows only the goal that it was trained on, and this puzzle cannot be "
          "relabelled to make that the one you gave; a model from --learner crtr reads any goal",
          model_->learner);
    }
    return model_heuristic(domain, *model_, precision_, choices_.device, choices_.gpu);
  };
  return choices_.model_name.empty() ? make() : within(choices_.model_name, make);
}

/// None of the tasks has an answer, and all have the same aim.
void Solver::search(std::span<const Task> tasks, const OnResult& on_result) const {
  const std::optional<State> aim = tasks[0].aim();
  const auto domain = aim ? with_goal(borrowed(domain_), *aim) : searched_;
  Workload workload{.on_result = on_result,
                    .reports_stopped = choices_.reports_stopped || choices_.improve};
  std::vector<Problem> problems;
  for (const Task& task : tasks) {
    problems.push_back(task.to_search());
    workload.seconds_to_read.push_back(task.seconds_to_read);
    workload.megabytes_to_read = std::max(workload.megabytes_to_read, task.megabytes_to_read);
  }
  workload.problems = problems;
  const auto by_place = [&](const OnResult& hear) -> OnResult {
    if (!hear) return nullptr;
    return [&](std::size_t index, const Result& so_far) { hear(tasks[index].place, so_far); };
  };
  workload.on_progress = by_place(choices_.on_progress);
  workload.on_plan = by_place(choices_.on_plan);
  if (!aim)
    workload.target_of = [&](std::size_t index) {
      return tasks[index].target(domain_, *searched_);
    };
  crtr::solve(*domain, *domain, workload, aim ? heuristics_for(*domain) : heuristic_, settings_,
              choices_.threads);
}

bool Solver::solve(std::span<const Instance> instances, const OnResult& on_result) {
  return run_until(choices_.should_stop, [&] {
    std::vector<std::optional<Result>> answers;
    std::vector<Task> tasks;
    std::vector<std::size_t> places;
    const Problem* example = nullptr;
    for (const Instance& instance : instances) {
      check_stop();
      Task task = task_for(instance);
      if (example == nullptr && opens_model_for(task.answer)) example = &instance.problem;
      answers.push_back(task.answer);
      if (task.answer) continue;
      task.place = answers.size() - 1;
      task.seconds_to_read = instance.seconds_to_read;
      task.megabytes_to_read = instance.megabytes_to_read;
      places.push_back(task.place);
      tasks.push_back(std::move(task));
    }
    std::size_t next = 0;
    const auto report_answers_before = [&](std::size_t end) {
      for (; next < end; ++next) {
        if (answers[next]) on_result(next, *answers[next]);
      }
    };
    places.push_back(instances.size());
    report_answers_before(places[0]);
    try {
      if (example != nullptr) open(*example);
    } catch (const Error&) {
      report_answers_before(instances.size());
      throw;
    }
    for (std::size_t first = 0, end = 0; first < tasks.size(); first = end) {
      const auto goes_with_first = [&](const Task& task) {
        return task.aim() == tasks[first].aim() &&
               (!opens_each_size_ || size_of(*task.problem) == size_of(*tasks[first].problem));
      };
      while (end < tasks.size() && goes_with_first(tasks[end])) ++end;
      open(*tasks[first].problem);
      search(std::span(tasks).subspan(first, end - first),
             [&](std::size_t index, const Result& result) {
               on_result(places[first + index], result);
               report_answers_before(places[first + index + 1]);
             });
    }
  });
}

std::vector<Result> Solver::solve(std::span<const Instance> instances) {
  std::vector<Result> results;
  solve(instances, [&](std::size_t /*index*/, const Result& result) { results.push_back(result); });
  return results;
}

}  // namespace crtr
