#pragma once

#include "crtr/solver.h"
#include "crtr/train.h"
#include "train/teaching/best_plans.h"
#include "train/teaching/practice.h"

namespace crtr {

/// Episodes from a model's own searches. Rounds of search alternate with training. A round is made
/// of waves: a few dozen searches that threads and peers share, either of the instances or of one
/// kind of easier ones. What a wave holds depends only on the seed and on what is known.
class SelfTeacher final : public EpisodeSource {
 public:
  /// With no instances it generates some. The domain and the recipe must outlive it.
  SelfTeacher(const Domain& domain, const Recipe& recipe, std::span<const Instance> instances);

  Layout layout() const override { return canvas_->layout({}); }
  int move_count() const override;
  std::shared_ptr<const Episode> draw(std::int64_t step, Rng& rng) override;

  /// The domain, with one layout for all the instances.
  const Features& canvas() const { return *canvas_; }
  std::span<const Instance> instances() const { return instances_; }
  /// Those of them that it solves, and never learns from.
  std::span<const std::size_t> held_out() const { return held_out_; }
  std::size_t solved() const;
  /// `settings`, with the weight and the retention that it has fitted. `step` moves both away from
  /// those, as the latest wave does.
  SearchSettings fitted(SearchSettings settings, double step = 0) const;
  /// Takes a plan for one of the instances as if it had found it. Throws Error if it is none.
  void start_with(const Demonstration& given);
  /// The latest plans, at most `count`.
  std::vector<Demonstration> latest_plans(std::size_t count) const;
  const Knowledge& known() const { return known_; }
  void restore(Knowledge known);

  struct Round {
    const Model& model;
    std::int64_t step;
    double seconds;       ///< For the whole round; infinite under `steps`, where nodes count.
    double most_seconds;  ///< Even if it has found no plan by then.
    int threads;
    const Peers& peers;
    BestPlans* plans;  ///< Only the leader's.
    /// Runs its argument, and returns false if the run is to stop.
    std::function<bool(const std::function<void()>&)> watched;
  };
  /// All peers must call this. Returns false if any was stopped. Throws Error if it has no plan at
  /// all to learn from. No batch may be drawn meanwhile.
  bool search(const Round& round);

 private:
  struct Wave;
  struct Finding;
  struct Report;

  // In self_teacher.cpp: the instances, and the episodes.
  void choose_canvas();
  std::shared_ptr<const Episode> draw_choices(Rng& rng);
  void keep(Example example);

  // In rounds.cpp.
  Wave next_wave() const;
  Wave wave_of_instances() const;
  std::vector<std::optional<Exercise>> own_exercises(const Wave& wave, const Peers& peers) const;
  Finding finding_of(const Exercise& exercise, const Result& result, const Wave& wave) const;
  void solve_own_share(const Wave& wave, const Round& round, Report& report) const;
  void absorb(const Wave& wave, std::vector<Finding> findings, BestPlans* plans);
  void take_record(std::size_t instance, const InstanceRecord& found);

  // In revising.cpp.
  Result revised(const Exercise& exercise, Result result, const Wave& wave) const;

  // In cost_waves.cpp.
  using OnSolved =
      std::function<void(std::size_t, const Result&, int vote, std::vector<Cousin> cousins)>;
  Wave next_wave_by_cost() const;
  std::optional<Exercise> part_to_practise(Rng& rng) const;
  void solve_by_cost(std::span<const Instance> problems, const Wave& wave, const Round& round,
                     const OnSolved& on_solved) const;
  std::vector<Cousin> cousins_of(const Problem& problem, const Result& result, Heuristic& policy,
                                 std::int64_t& evaluated) const;
  void count_vote(int vote);

  const Domain& domain_;
  const Recipe& recipe_;
  bool has_given_instances_;
  bool generates_;
  std::vector<Instance> instances_;
  std::vector<std::size_t> usable_, held_out_, taught_;
  std::unique_ptr<const Features> canvas_;
  Knowledge known_;
  std::deque<std::shared_ptr<const Episode>>
      episodes_;  ///< Of the examples, made when first drawn.
};

}  // namespace crtr
