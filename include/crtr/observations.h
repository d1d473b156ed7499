#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace crtr {

using Cell = std::uint16_t;

/// The shape of one network input. With no categories it holds real values instead of cells.
struct Layout {
  int rows = 1;
  int cols = 0;
  int categories = 0;
  bool of_terms = false;  ///< Whether an input is any number of terms, in place of a grid.
  bool of_moves = false;  ///< Whether it is a row of real values for each of a state's moves.

  /// The search ends each move's row with its cost, and how far its estimate is behind the best.
  static constexpr int kCostColumns = 2;

  /// For terms whose cells are below `categories`.
  static Layout terms(int categories) { return {1, 0, categories, true}; }
  /// For moves with so many `features` each.
  static Layout moves(int features) { return {1, features + kCostColumns, 0, false, true}; }

  std::size_t size() const { return static_cast<std::size_t>(rows) * cols; }
  bool categorical() const { return categories > 0; }
  bool operator==(const Layout&) const = default;
};

/// Observations of any size. Each is a list of terms, and a term is a few cells in increasing
/// order. Most terms recur, so each is stored once, under a key that stands for its cells.
class Terms {
 public:
  /// Puts a term into the observation under way. Its cells may come in any order.
  /// It counts `weight` times, so a model can be linear in a number, such as a distance.
  void add(std::vector<Cell> cells, float weight = 1);
  /// The same under a key of your own. `cells_of` is called only if the key is new.
  template <class CellsOf>
  void use(std::uint64_t key, const CellsOf& cells_of, float weight = 1) {
    const auto [entry, fresh] = numbers_.try_emplace(key, keys_.size());
    if (fresh) store(key, cells_of());
    uses_.push_back(entry->second);
    weights_.push_back(weight);
  }
  void end_observation() { ends_.push_back(uses_.size()); }
  void append(const Terms& source, std::size_t first, std::size_t count);

  std::size_t count() const { return ends_.size(); }
  /// The numbers of an observation's terms.
  std::span<const std::uint32_t> operator[](std::size_t observation) const {
    return part(uses_, ends_, observation);
  }
  std::span<const float> weights(std::size_t observation) const {
    return part(weights_, ends_, observation);
  }
  std::size_t distinct() const { return keys_.size(); }
  std::uint64_t key(std::size_t term) const { return keys_[term]; }
  std::span<const Cell> cells(std::size_t term) const { return part(cells_, cell_ends_, term); }

 private:
  template <class Item>
  static std::span<const Item> part(const std::vector<Item>& items,
                                    const std::vector<std::size_t>& ends, std::size_t index) {
    return {items.data() + (index == 0 ? 0 : ends[index - 1]), items.data() + ends[index]};
  }
  void store(std::uint64_t key, std::span<const Cell> cells);

  std::unordered_map<std::uint64_t, std::uint32_t> numbers_;
  std::vector<std::uint64_t> keys_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> cell_ends_;
  std::vector<std::uint32_t> uses_;
  std::vector<float> weights_;  ///< By use.
  std::vector<std::size_t> ends_;
};

/// Network inputs, one after another: in `cells`, `values` or `terms`, as the layout says.
struct Observations {
  Layout layout;
  std::vector<Cell> cells;
  std::vector<float> values;
  Terms terms;
  std::vector<std::uint32_t> ends;  ///< Of each state's rows, where the layout is of moves.

  std::size_t count() const {
    if (layout.of_moves) return ends.size();
    if (layout.of_terms) return terms.count();
    return layout.size() == 0 ? 0 : (cells.size() + values.size()) / layout.size();
  }

  /// Adds room for one categorical observation.
  std::span<Cell> add_cells();

  /// Copies `rows` observations of `source`, starting at `first`.
  void append(const Observations& source, std::size_t first, std::size_t rows = 1);

  /// Empties the list and keeps its memory.
  void reset(const Layout& next_layout);
};

/// Episodes of observations. Episode e spans [starts[e], starts[e + 1]).
struct Trajectories {
  Observations steps;
  std::vector<std::size_t> starts{0};
  std::vector<std::string> features;  ///< A name for each value of a step, if the file had them.

  std::size_t count() const { return starts.size() - 1; }
  std::size_t length(std::size_t episode) const { return starts[episode + 1] - starts[episode]; }

  /// Makes the steps added since the last call an episode, if there are any.
  void end_episode();
};

}  // namespace crtr
