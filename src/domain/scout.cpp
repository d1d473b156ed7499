#include "crtr/scout.h"

#include "core/key_table.h"
#include "crtr/domain.h"
#include "crtr/reviser.h"

namespace crtr {
namespace {

/// Makes all the children, and takes a byte that changes for a fact.
class ExpandingScout final : public Scout {
 public:
  ExpandingScout(const Rules& rules, const Problem& problem) : rules_(rules), problem_(problem) {}

  Listed look_from(StateView state, std::size_t /*most*/) override {
    state_.assign(state.begin(), state.end());
    children_.clear();
    rules_.expand(problem_, state_, children_);
    return {.count = children_.count(), .lacks_room = children_.partial};
  }
  Move move(std::size_t place) const override { return children_.moves[place]; }
  Cost cost(std::size_t place) const override {
    return rules_.has_move_costs() ? rules_.move_cost(problem_, state_, move(place)) : 1;
  }
  std::span<const std::uint64_t> gains(std::size_t place) override {
    gains_.clear();
    const StateView child = children_.state(place);
    for (std::size_t byte = 0; byte < child.size(); ++byte) {
      if (child[byte] != state_[byte]) gains_.push_back(mixed(byte << 8, child[byte]));
    }
    return gains_;
  }
  void add_child(std::size_t place, Successors& out) override {
    out.add(move(place), children_.state(place));
  }

 private:
  const Rules& rules_;
  const Problem& problem_;
  State state_;
  Successors children_;
  std::vector<std::uint64_t> gains_;
};

}  // namespace

std::unique_ptr<Scout> Domain::scout(const Problem& problem) const {
  return std::make_unique<ExpandingScout>(*this, problem);
}

std::unique_ptr<Reviser> Guidance::reviser(const Problem& /*problem*/,
                                           std::uint64_t /*seed*/) const {
  return nullptr;
}

}  // namespace crtr
