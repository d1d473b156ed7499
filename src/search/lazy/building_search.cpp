#include "search/lazy/sub_search.h"

namespace crtr {
namespace {

/// So much of a reviser's work counts as a node, or no budget would end it.
constexpr std::uint64_t kWorkPerNode = 20'000;

class BuildingSearch final : public SubSearch {
 public:
  BuildingSearch(const Rules& rules, const Problem& problem, std::unique_ptr<Reviser> reviser)
      : SubSearch(rules, problem), reviser_(std::move(reviser)) {
    note_missed_moves();
  }

  bool step() override {
    const std::optional<Reviser::Progress> progress = reviser_->build();
    if (!progress) return false;
    add_work(progress->work);
    for (; counted_ < work(); counted_ += kWorkPerNode) count_node_apart();
    note_estimate(0, static_cast<float>(-progress->done));
    note_done(progress->done);
    if (!progress->has_plan) return true;
    const std::optional<Plan> plan = reviser_->plan();
    if (plan) follow(0, *plan);
    return plan.has_value();
  }
  bool may_end_alone() const override { return true; }
  std::size_t bytes() const override { return bytes_with(0); }

 private:
  std::unique_ptr<Reviser> reviser_;
  std::uint64_t counted_ = 0;
};

}  // namespace

std::unique_ptr<SubSearch> building_search(const Rules& rules, const Problem& problem,
                                           std::unique_ptr<Reviser> reviser) {
  return std::make_unique<BuildingSearch>(rules, problem, std::move(reviser));
}

}  // namespace crtr
