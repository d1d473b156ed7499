#pragma once

#include <array>
#include <functional>

#include "method/method.h"
#include "method/quota.h"

namespace crtr::method {

/// A beam search over macros. Its layers are the stages, and each keeps the states that have come
/// that far in the fewest moves. A macro that solves several slots at once skips layers.
class StageBeam {
 public:
  /// Estimates the moves left from each of some states, which lie back to back.
  using Rate = std::function<void(std::span<const Look>, std::span<float>)>;

  /// To a move.
  static constexpr std::size_t kTicks = 4;

  struct Place {
    std::size_t stage = 0;
    std::size_t index = 0;
  };
  struct Node {
    const Macro* macro = nullptr;  ///< None if the parent's slot was solved already.
    std::uint32_t parent = 0;
    std::uint32_t length = 0;  ///< Of the way here.
    std::uint16_t parents_stage = 0;
    Parity parity = 0;
    std::uint8_t handicap = 0;  ///< How much worse than others its parent was rated, in ticks.

    std::size_t rank() const { return kTicks * length + handicap; }
  };

  /// Roughly, for each unit of width.
  static std::size_t bytes_for_one(const Method& method);

  /// With `rate`, only those of a layer's `width` states go on whose plans then seem shortest.
  /// Unless it `remembers`, it drops the states that it no longer needs.
  StageBeam(const Method& method, std::size_t width, Rate rate = nullptr, bool remembers = false);

  /// Nothing if no macro fits any state of some layer.
  std::optional<Word> solve(const Looks& start);

  std::int64_t stored() const { return stored_; }
  std::int64_t expanded() const { return expanded_; }
  /// The nodes of the plan that was found, from the start to the goal.
  std::vector<Place> path() const;
  std::span<const Node> nodes(std::size_t stage) const { return layers_[stage].nodes; }
  std::span<const Look> looks(Place place) const;

 private:
  struct Layer {
    /// A parity may decide what the last stages cost, long before that shows. So each has its
    /// share.
    std::array<Quota, kParities> quotas;
    std::vector<Node> nodes;
    Looks looks;
    std::vector<Word> tails;  ///< The last moves of each way, which the next macro may cancel.
  };

  void settle(std::size_t stage, const Looks& start);
  Word tail_after(const Node& node) const;
  /// The nodes that go on, from the most promising, with the handicaps for their children.
  std::vector<std::pair<std::size_t, std::uint8_t>> choose(std::size_t stage) const;
  void expand(Place place, std::uint8_t handicap);
  void file(const Node& node, std::size_t stage);

  const Method& method_;
  std::size_t share_;  ///< Of the width, for each parity.
  Rate rate_;
  bool remembers_;
  std::vector<Layer> layers_;
  std::int64_t stored_ = 0;
  std::int64_t expanded_ = 0;
};

}  // namespace crtr::method
