#include "domain/canvas.h"

#include <algorithm>

#include "core/fail.h"

namespace crtr {
namespace {

class OnCanvas final : public Features {
 public:
  OnCanvas(const Features& features, const Layout& canvas) : board_(features), canvas_(canvas) {}

  Layout layout(const Problem& /*problem*/) const override { return canvas_; }
  void encode(const Problem& problem, StateView state, std::span<Cell> cells) const override {
    paint(problem, cells, [&](std::span<Cell> own) { board_.encode(problem, state, own); });
  }
  void encode_goal(const Problem& problem, std::span<Cell> cells) const override {
    paint(problem, cells, [&](std::span<Cell> own) { board_.encode_goal(problem, own); });
  }
  void list_terms(const Problem& problem, StateView state, Terms& terms) const override {
    board_.list_terms(problem, state, terms);
  }

 private:
  void paint(const Problem& problem, std::span<Cell> cells, const auto& encode) const {
    const Layout board = board_.layout(problem);
    if (board.rows == canvas_.rows && board.cols == canvas_.cols) return encode(cells);
    if (board.rows > canvas_.rows || board.cols > canvas_.cols || !board_.padding())
      fail("a {}x{} problem does not fit among those of {}x{}", board.rows, board.cols,
           canvas_.rows, canvas_.cols);
    std::vector<Cell> own(board.size());
    encode(own);
    centre_on_canvas(board, own, canvas_, *board_.padding(), cells);
  }

  const Features& board_;
  Layout canvas_;
};

}  // namespace

void centre_on_canvas(const Layout& board, std::span<const Cell> cells, const Layout& canvas,
                      Cell padding, std::span<Cell> out) {
  std::ranges::fill(out, padding);
  const int corner = (canvas.rows - board.rows) / 2 * canvas.cols + (canvas.cols - board.cols) / 2;
  for (int row = 0; row < board.rows; ++row)
    std::copy_n(&cells[row * board.cols], board.cols, &out[corner + row * canvas.cols]);
}

std::unique_ptr<const Features> on_canvas(const Features& features, const Layout& canvas) {
  return std::make_unique<OnCanvas>(features, canvas);
}

}  // namespace crtr
