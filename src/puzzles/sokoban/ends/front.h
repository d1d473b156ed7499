#pragma once

#include <cmath>
#include <deque>
#include <map>
#include <queue>

#include "core/key_table.h"
#include "puzzles/sokoban/ends/outlook.h"

namespace crtr::sokoban {

/// One search from one end. It takes turns among the kinds of position, so that it goes on from the
/// best of each.
class Front {
 public:
  enum class Style : std::uint8_t {
    /// Every single push and the advised hauls, by their estimates. Every other turn goes to the
    /// best
    /// of all. If it runs out, there is no way.
    by_estimate,
    /// Any haul, by how many on the way to it were not advised.
    by_advice
  };
  /// Is told the key of each position one haul from a node, and returns whether that ends the
  /// search.
  using Meets = std::function<bool(std::uint64_t key)>;

  Front(std::shared_ptr<const Terrain> terrain, Travel travel, Style style, Explorer::Rate rate,
        Meets meets);

  /// Stores at most one more node. Returns false if there is none left to try.
  bool advance();

  Travel travel() const { return travel_; }
  std::size_t nodes() const { return nodes_.size(); }
  double work() const { return outlook_.work(); }
  /// The node with this key, if it has one.
  const std::uint32_t* find(std::uint64_t key) const { return numbers_.find(key); }
  /// From one of its first states to a node.
  std::vector<State> way_to(std::uint32_t node) const;
  /// The same to the position that ended the search.
  std::vector<State> way_to_meeting() const;
  std::uint32_t nearest() const { return nearest_; }

 private:
  static constexpr std::uint32_t kNoNode = UINT32_MAX;

  struct Node {
    State state;
    std::uint32_t parent = kNoNode;
  };
  struct Waiting {
    float rank = 0;
    std::uint32_t parent = 0;
    std::uint16_t from = 0, to = 0, player = 0;
    std::uint16_t unadvised = 0;

    bool operator<(const Waiting& other) const { return rank > other.rank; }
  };
  using Queue = std::priority_queue<Waiting>;
  /// Lower is further on.
  using Kind = std::tuple<int, int, int>;

  void expand(std::uint32_t node, std::uint16_t unadvised);
  void file_by_estimate(std::uint32_t node, Queue& own);
  void file_by_advice(std::uint32_t node, std::uint16_t unadvised, Queue& own);
  std::optional<std::uint32_t> store(State state, std::uint32_t parent);

  std::shared_ptr<const Terrain> terrain_;
  Travel travel_;
  Style style_;
  Meets meets_;
  Outlook outlook_;
  std::deque<Node> nodes_;
  KeyTable<std::uint32_t> numbers_;
  std::uint32_t unexpanded_ = 0;  ///< Of its first states.
  std::map<Kind, Queue> by_kind_;
  Queue all_;
  Kind last_kind_;
  bool is_turn_of_all_ = false;
  Node meeting_;
  std::uint32_t nearest_ = 0;
  float least_estimate_ = HUGE_VALF;
};

}  // namespace crtr::sokoban
