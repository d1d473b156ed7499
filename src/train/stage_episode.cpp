#include "train/stage_episode.h"

#include "core/fail.h"
#include "method/stage_beam.h"

namespace crtr {
namespace {

class StageEpisode final : public Episode {
 public:
  using Place = method::StageBeam::Place;

  StageEpisode(const Domain& domain, Problem example, Permutations puzzle, int width, Rng& rng)
      : domain_(domain),
        problem_(std::move(example)),
        puzzle_(std::move(puzzle)),
        method_(method::method_for(puzzle_, method::Purpose::search)) {
    constexpr int kTries = 1000;
    for (int tries = 0; path_.size() < 2; ++tries) {
      if (tries == kTries) fail("the moves lead to no state that there is anything to learn from");
      if (beam_.emplace(*method_, width, nullptr, true).solve(method_->scrambled(rng)))
        path_ = beam_->path();
    }
  }

  std::size_t length() const override { return path_.size(); }
  void observe(std::size_t time, Observations& out) const override { add(path_[time], out); }
  double cost_left(std::size_t time) const override {
    return moves_to(path_.back()) - moves_to(path_[time]);
  }

  void add_siblings(std::size_t time, int most, Rng& rng, Observations& out,
                    std::vector<double>& extra_costs) const override {
    const Place own = path_[time];
    for (int i = 0; i < most; ++i) {
      const Place other{own.stage, rng.below(beam_->nodes(own.stage).size())};
      if (other.index == own.index || node(other).parity != node(own).parity) continue;
      add(other, out);
      extra_costs.push_back(moves_to(other) - moves_to(own));
    }
  }

 private:
  const method::StageBeam::Node& node(Place place) const {
    return beam_->nodes(place.stage)[place.index];
  }
  double moves_to(Place place) const { return node(place).length; }

  void add(Place place, Observations& out) const {
    State state(problem_.start.size());
    method_->pieces().write_state(puzzle_, beam_->looks(place), state);
    crtr::observe(domain_, problem_, state, out);
  }

  const Domain& domain_;
  Problem problem_;
  Permutations puzzle_;
  std::shared_ptr<const method::Method> method_;
  std::optional<method::StageBeam> beam_;
  std::vector<Place> path_;
};

}  // namespace

std::shared_ptr<const Episode> stage_episode(const Domain& domain, Problem example, int width,
                                             Rng& rng) {
  std::optional<Permutations> puzzle = domain.permutations(example);
  if (!puzzle) fail("the search by stages needs a puzzle whose moves are permutations");
  return std::make_shared<StageEpisode>(domain, std::move(example), std::move(*puzzle), width, rng);
}

}  // namespace crtr
