#include "solve/move_heuristic.h"

#include "core/fail.h"

namespace crtr {
namespace {

class MoveHeuristic final : public Heuristic {
 public:
  explicit MoveHeuristic(const Estimator& estimator) : estimator_(estimator) {}

  Layout rows_layout() const override { return estimator_.architecture().input; }
  void rate_rows(const Observations& rows, std::span<float> surprises,
                 std::span<float> distances) override {
    estimator_.rate_rows(rows, surprises, distances);
  }
  void score(std::span<const Query> /*queries*/) override {
    fail("a model that scores moves from their features needs the search anytime");
  }

 private:
  Estimator estimator_;
};

}  // namespace

std::unique_ptr<Heuristic> move_heuristic(const Estimator& estimator) {
  return std::make_unique<MoveHeuristic>(estimator);
}

}  // namespace crtr
