#include <algorithm>

#include "core/fail.h"
#include "crtr/estimator.h"

namespace crtr {
namespace {

/// Joins a domain to the engine, so that search sees no model and the engine no domain.
class ModelHeuristic final : public Heuristic {
 public:
  ModelHeuristic(const Domain& domain, const Model& model, Precision precision)
      : domain_(domain), estimator_(model, precision), calibration_(model.calibration) {}

  Goal take_goal(const Problem& problem) override {
    const Layout board = domain_.layout(problem);
    batch_.reset(canvas_for(problem));
    add(board, [&](std::span<Cell> cells) { domain_.encode_goal(problem, cells); });
    return estimator_.take_goal(batch_, 0);
  }

  void score(std::span<const Query> queries) override {
    while (!queries.empty()) {
      const Layout& canvas = queries[0].goal->observation.layout;
      const auto other_size = std::ranges::find_if(
          queries, [&](const Query& query) { return query.goal->observation.layout != canvas; });
      score_alike({queries.begin(), other_size}, canvas);
      queries = {other_size, queries.end()};
    }
  }

  float to_moves(const Goal& goal, float distance) const override {
    return calibration_.to_moves(distance - goal.own_distance);
  }

 private:
  /// The input that the network gets: the board, padded up to the training size if it can be.
  Layout canvas_for(const Problem& problem) const {
    const Architecture& network = estimator_.architecture();
    const Layout board = domain_.layout(problem);
    Layout canvas{board.rows, board.cols, network.input.categories};
    if (domain_.padding()) {
      canvas.rows = std::max(canvas.rows, network.input.rows);
      canvas.cols = std::max(canvas.cols, network.input.cols);
    }
    // Where the set of cells changes with the size, as a puzzle's tiles do, no other size will do.
    const bool any_size =
        network.encoder != Encoder::dense && board.categories == canvas.categories;
    if (board.categories > canvas.categories || (!any_size && canvas != network.input)) {
      fail(
          "the model reads {}x{} boards of {} kinds of cell, and this is {}x{} with {}; make one "
          "with: crtr train {} --out DIR",
          network.input.rows, network.input.cols, network.input.categories, board.rows, board.cols,
          board.categories, domain_.spec_for(problem));
    }
    return canvas;
  }

  template <class Encode>
  void add(const Layout& board, const Encode& encode) {
    const Layout& canvas = batch_.layout;
    const std::span<Cell> cells = batch_.add_cells();
    if (board.size() == canvas.size()) return encode(cells);
    unpadded_.resize(board.size());
    encode(unpadded_);
    std::ranges::fill(cells, domain_.padding().value_or(0));
    const int corner =
        (canvas.rows - board.rows) / 2 * canvas.cols + (canvas.cols - board.cols) / 2;
    for (int row = 0; row < board.rows; ++row) {
      std::copy_n(&unpadded_[row * board.cols], board.cols, &cells[corner + row * canvas.cols]);
    }
  }

  void score_alike(std::span<const Query> queries, const Layout& canvas) {
    batch_.reset(canvas);
    goals_.clear();
    for (const Query& query : queries) {
      const Problem& problem = *query.problem;
      const Layout board = domain_.layout(problem);
      const std::size_t size = problem.start.size();
      for (std::size_t i = 0; i < query.distances.size(); ++i) {
        add(board, [&](std::span<Cell> cells) {
          domain_.encode(problem, query.states.subspan(i * size, size), cells);
        });
        goals_.push_back(query.goal);
      }
    }
    distances_.resize(goals_.size());
    estimator_.measure(batch_, goals_, distances_);
    auto next = distances_.begin();
    for (const Query& query : queries) {
      next = std::ranges::copy_n(next, std::ssize(query.distances), query.distances.begin()).in;
    }
  }

  const Domain& domain_;
  Estimator estimator_;
  Calibration calibration_;
  Observations batch_;
  std::vector<Cell> unpadded_;
  std::vector<const Goal*> goals_;
  std::vector<float> distances_;
};

}  // namespace

HeuristicFactory model_heuristic(const Domain& domain, const Model& model, Precision precision) {
  // A model trained on a file of puzzle trajectories knows their cells, but not their domain.
  const bool from_cells = model.domain == kNoDomain && model.architecture.input.categorical();
  if (domain_name(model.domain) != domain.name() && !from_cells) {
    fail("this model is for {}, not {}", domain_name(model.domain), domain.name());
  }
  auto original = std::make_shared<const ModelHeuristic>(domain, model, precision);
  return [original] { return std::make_unique<ModelHeuristic>(*original); };
}

}  // namespace crtr
