#include "puzzles/cube/macros.h"

#include <algorithm>
#include <map>

#include "puzzles/board.h"
#include "puzzles/cube/facelets.h"

namespace crtr::cube {
namespace {

/// The facelet that one sticker of each piece is on.
using Places = std::array<std::uint8_t, kPieces>;

/// In the order of solving: a 2x2x2 block grows into two layers, then come the last edges and
/// corners.
constexpr Places kHomes{30, 34, 50, 33, 28, 21, 27, 32, 48, 35, 23, 29, 1, 3, 5, 7, 0, 2, 6, 8};
constexpr int kHalfLength = 5;

Plan undone(Plan plan) {
  std::ranges::reverse(plan);
  for (Move& move : plan) move = opposite(move);
  return plan;
}

Plan joined(Plan plan, const Plan& more) {
  for (const Move move : more) {
    if (!plan.empty() && plan.back() == opposite(move)) {
      plan.pop_back();
    } else {
      plan.push_back(move);
    }
  }
  return plan;
}

class MacroTable {
 public:
  MacroTable() {
    meet_in_the_middle();
    while (combine_macros()) {
    }
  }

  Plan solve(const Plan& scramble) const {
    Places places = after(kHomes, scramble);
    Plan plan;
    for (int piece = 0; piece < kPieces; ++piece) {
      const Plan& macro = macros_[piece][places[piece]];
      places = after(places, macro);
      plan = joined(std::move(plan), macro);
    }
    return plan;
  }

 private:
  Places after(Places places, const Plan& plan) const {
    for (const Move move : plan) {
      for (std::uint8_t& place : places) place = turns_[opposite(move)][place];
    }
    return places;
  }

  /// Keeps the way back from `plan` for the first piece that it moves, if none shorter is known.
  bool offer(const Plan& plan) {
    const Places places = after(kHomes, plan);
    const auto* moved = std::ranges::mismatch(places, kHomes).in1;
    if (moved == places.end()) return false;
    Plan& macro = macros_[moved - places.begin()][*moved];
    if (!macro.empty() && macro.size() <= plan.size()) return false;
    macro = undone(plan);
    return true;
  }

  std::map<Places, Plan> short_plans() const {
    std::map<Places, Plan> reached{{kHomes, {}}};
    std::vector queue{reached.begin()};
    for (std::size_t next = 0; queue[next]->second.size() < kHalfLength; ++next) {
      for (Move move = 0; move < kQuarterTurns; ++move) {
        const auto [entry, fresh] =
            reached.emplace(after(queue[next]->first, {move}), joined(queue[next]->second, {move}));
        if (fresh) queue.push_back(entry);
      }
    }
    return reached;
  }

  /// Two plans that agree on the earlier pieces make a macro: one, and then the other undone.
  void meet_in_the_middle() {
    const std::map<Places, Plan> reached = short_plans();
    for (int piece = 0; piece < kPieces; ++piece) {
      for (auto entry = reached.begin(); entry != reached.end();) {
        const Places& first = entry->first;
        std::map<std::uint8_t, const Plan*> shortest_to;
        for (; entry != reached.end() &&
               std::equal(first.begin(), first.begin() + piece, entry->first.begin());
             ++entry) {
          const Plan*& known = shortest_to[entry->first[piece]];
          if (known == nullptr || entry->second.size() < known->size()) known = &entry->second;
        }
        for (const auto& [place, out] : shortest_to) {
          for (const auto& [other, back] : shortest_to) {
            if (other != place) offer(joined(*out, undone(*back)));
          }
        }
      }
    }
  }

  /// Once no product of two macros is new, every cube has a solution (Sims's criterion).
  bool combine_macros() {
    std::vector<Plan> known;
    for (const auto& by_place : macros_) {
      for (const Plan& macro : by_place) {
        if (!macro.empty()) known.insert(known.end(), {macro, undone(macro)});
      }
    }
    bool improved = false;
    for (const Plan& first : known) {
      for (const Plan& second : known) improved = offer(joined(first, second)) || improved;
    }
    return improved;
  }

  std::array<Permutation, kQuarterTurns> turns_ = quarter_turns();
  std::array<std::array<Plan, kFacelets>, kPieces> macros_;
};

}  // namespace

Plan solve_by_macros(const Plan& solution) {
  static const MacroTable kTable;
  return kTable.solve(undone(solution));
}

}  // namespace crtr::cube
