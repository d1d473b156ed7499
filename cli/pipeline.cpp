#include "pipeline.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "cluster.h"
#include "console.h"
#include "core/stopwatch.h"
#include "core/watch.h"
#include "crtr/error.h"
#include "io/packing.h"
#include "signals.h"
#include "solve/device_advice.h"

namespace crtr::cli {
namespace {

constexpr std::size_t kChunkPerRank = 1024;

void warn_of_slow_gpu(const Solver& solver, std::size_t instances) {
  const Model* model = solver.model();
  if (solver.choices().device != Device::cuda || model == nullptr || model->learner == kNoLearner)
    return;
  const std::string why = why_gpu_is_slower(model->architecture, solver.settings(), instances);
  if (!why.empty()) note("warning: --device cpu is likely to be faster, since " + why);
}

/// The leader's message. The others may wait long for it, while it reads or finishes a search.
std::string broadcast(const std::string& message) {
  cluster().wait_for_all();
  return cluster().gather(message)[0];
}

}  // namespace

SolverChoices solver_choices(const SolverOptions& options, const StatusLine& status) {
  SolverChoices choices{.budget = options.budget,
                        .shorten = options.shorten,
                        .top_k = options.top_k,
                        .width = options.width,
                        .weight = options.weight,
                        .seconds = options.seconds,
                        .memory_mb = options.memory,
                        .device = parse_choice<Device>("device", options.device),
                        .gpu = cluster().local_rank(),
                        .threads = own_threads(options.threads),
                        .model_name = options.model};
  if (options.search) choices.search = parse_choice<Algorithm>("search", *options.search);
  if (options.greedy_rule)
    choices.greedy_rule = parse_choice<GreedyRule>("greedy rule", *options.greedy_rule);
  if (options.precision)
    choices.precision = parse_choice<Precision>("precision", *options.precision);
  choices.on_progress = [&status](std::size_t index, const Result& so_far) {
    status.show(index, so_far);
  };
  choices.settings_over({});
  return choices;
}

bool Pipeline::run(const std::function<void(const OnInstance&)>& produce) {
  return run_until([] { return caught_signal() != 0; },
                   [&] { cluster().leads() ? lead(produce) : follow(); });
}

void Pipeline::lead(const std::function<void(const OnInstance&)>& produce) {
  try {
    produce([&](Instance instance) {
      check_stop();
      std::optional<Result> result = job_.solver.answer_at_once(instance);
      waiting_bytes_ += instance.problem.context.size();
      waiting_.push_back({std::move(instance), std::move(result)});
      if (has_enough_waiting()) solve_waiting();
    });
  } catch (const Error&) {
    solve_waiting();
    throw;
  }
  solve_waiting();
  broadcast("");
  if (model_failure_) std::rethrow_exception(model_failure_);
}

void Pipeline::catch_up() {
  if (!waiting_.empty()) solve_waiting();
  // Or the writer would wait for ever for an answer.
  if (model_failure_) std::rethrow_exception(model_failure_);
}

bool Pipeline::has_enough_waiting() const {
  // A task that has been read takes some tens of times its text, and counts against the memory.
  constexpr double kMostTextPerMegabyte = 2000;
  const SolverChoices& choices = job_.solver.choices();
  const std::size_t ranks = cluster().count();
  const double most_text = kMostTextPerMegabyte * job_.solver.settings().memory_mb;
  return waiting_.size() == kChunkPerRank * ranks ||
         (static_cast<double>(waiting_bytes_) > most_text &&
          waiting_.size() >= ranks * thread_count(choices.threads));
}

void Pipeline::solve_waiting() {
  waiting_bytes_ = 0;
  solve_chunk(std::exchange(waiting_, {}));
}

void Pipeline::solve_chunk(std::vector<Entry> chunk) {
  const auto example = std::ranges::find_if(chunk, [&](const Entry& entry) {
    return job_.solver.opens_model_for(entry.result) ||
           (job_.always_opens_model && entry.result->status != Status::invalid &&
            entry.instance.unread.empty());
  });
  if (example != chunk.end() && !example_) {
    open_model(example->instance.problem);
    warn_of_slow_gpu(job_.solver, chunk.size());
  }
  if (model_failure_) std::erase_if(chunk, [](const Entry& entry) { return !entry.result; });
  taken_ += chunk.size();

  const Stopwatch clock;
  const double before = seconds_;
  searched_ = deal(chunk);
  job_.status.begin(searched_, taken_);
  std::size_t next = 0;
  report(chunk, next);
  auto entry = chunk.begin();
  job_.solver.solve(searched_, [&](std::size_t /*index*/, const Result& result) {
    entry = std::ranges::find(entry, chunk.end(), 0, &Entry::rank);
    (entry++)->result = result;
    job_.status.note_searched();
    seconds_ = before + clock.seconds();
    report(chunk, next);
  });
  while (next < chunk.size()) {
    check_stop();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    seconds_ = before + clock.seconds();
    report(chunk, next);
  }
}

void Pipeline::open_model(const Problem& example) {
  if (example_) return;
  example_ = example;
  try {
    job_.solver.open(example);
  } catch (const Error&) {
    model_failure_ = std::current_exception();
  }
}

/// Returns the leader's own share. The message starts with the example, so that every rank sizes
/// an untrained model alike.
std::vector<Instance> Pipeline::deal(std::vector<Entry>& chunk) const {
  const bool shared = cluster().count() > 1;
  std::vector<Instance> own;
  std::vector<Problem> all{example_.value_or(Problem{})};
  int dealt = 0;
  for (Entry& entry : chunk) {
    if (entry.result) continue;
    entry.rank = dealt++ % cluster().count();
    if (entry.rank == 0) own.push_back(entry.instance);
    if (shared) all.push_back(entry.instance.problem);
  }
  if (shared && dealt > 1) broadcast(packed(all));
  return own;
}

void Pipeline::report(std::vector<Entry>& chunk, std::size_t& next) {
  for (; next < chunk.size(); ++next) {
    Entry& entry = chunk[next];
    if (entry.rank > 0) {
      if (const auto message = cluster().receive_from(entry.rank))
        entry.result = unpacked<Result>(*message);
    }
    if (!entry.result) return;
    job_.on_result(entry.instance, *entry.result);
    entry.result.reset();
    job_.status.note_reported();
  }
}

void Pipeline::follow() {
  for (std::string message = broadcast(""); !message.empty(); message = broadcast("")) {
    auto all = unpacked<std::vector<Problem>>(message);
    open_model(all[0]);
    if (model_failure_) std::rethrow_exception(model_failure_);
    std::vector<Instance> own;
    for (std::size_t i = 1 + cluster().rank(); i < all.size(); i += cluster().count())
      own.push_back({.problem = std::move(all[i])});
    job_.solver.solve(own, [](std::size_t /*index*/, const Result& result) {
      cluster().send_to_leader(packed(result));
    });
  }
}

}  // namespace crtr::cli
