#include "pddl/terms/wl_features.h"

namespace crtr::pddl {
namespace {

class WlTracker final : public TermTracker {
 public:
  WlTracker(std::shared_ptr<const Task> task, std::shared_ptr<const Measures> measures)
      : task_(std::move(task)),
        features_(*task_, std::move(measures)),
        keys_(features_.objects()) {}

  std::span<const Change> go_to(StateView state) override {
    const WlFeatures::Difference& difference = features_.go_to(state);
    changes_.clear();
    renewed_.clear();
    for (const Object object : difference.objects) {
      const std::uint64_t key = features_.key_of(object);
      if (key == keys_[object]) continue;
      changes_.push_back({key, 1});
      renewed_.push_back(object);
    }
    for (std::size_t i = 0; i < renewed_.size(); ++i) {
      if (const auto old = std::exchange(keys_[renewed_[i]], changes_[i].key))
        changes_.push_back({*old, -1});
    }
    for (const auto& [name, parts] : difference.amounts)
      changes_.push_back({name, static_cast<double>(parts) / WlFeatures::kWhole});
    return changes_;
  }

  std::vector<Cell> cells_of(std::size_t change) const override {
    return change < renewed_.size() ? features_.cells_of_object(renewed_[change])
                                    : features_.cells_of_amount(changes_[change].key);
  }

 private:
  std::shared_ptr<const Task> task_;
  WlFeatures features_;
  std::vector<std::optional<std::uint64_t>> keys_;  ///< By object.
  std::vector<Change> changes_;
  std::vector<Object> renewed_;  ///< Whose new terms the first changes are.
};

}  // namespace

std::unique_ptr<TermTracker> make_tracker(std::shared_ptr<const Task> task,
                                          std::shared_ptr<const Measures> measures) {
  return std::make_unique<WlTracker>(std::move(task), std::move(measures));
}

}  // namespace crtr::pddl
