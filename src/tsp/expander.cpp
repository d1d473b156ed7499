#include "tsp/expander.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tsp/nearest_neighbour.h"
#include "tsp/open_tree.h"

namespace crtr::tsp {
namespace {

/// Each city's nearest by the relaxation, of which the open ones are offered first.
constexpr std::size_t kNear = 8;
constexpr std::size_t kOfferedByNearness = 4;
/// The rest are the cheapest to reach.
constexpr std::size_t kOffered = 5;
/// A tour of no more cities is offered all, since a proof needs that.
constexpr int kSmallTour = 25;
constexpr City kNowhere = 0xffff;

/// A state is a bit for each open city, this, and the edges of the open cities' shortest tree.
struct Standing {
  std::uint32_t last = kNowhere;
  std::uint32_t open = 0;
  Cost tree = 0;  ///< Its length, less the open cities' tolls.
};

class TourExpander final : public Expander {
 public:
  explicit TourExpander(const Cities& cities)
      : all_(cities),
        mender_(all_),
        words_((all_.count + 63) / 64),
        size_((words_ + 2 + all_.count / 2) * sizeof(std::uint64_t)),
        near_count_(std::min<std::size_t>(kNear, all_.count - 1)) {
    list_near_cities();
  }

  State start() const override {
    State state(size_);
    auto* open = reinterpret_cast<std::uint64_t*>(state.data());
    Standing standing{.open = static_cast<std::uint32_t>(all_.count - 1),
                      .tree = -all_.entering[0]};
    Edge* edge = edges_of(state.data());
    for (int city = 1; city < all_.count; ++city) {
      open[city / 64] |= std::uint64_t{1} << city % 64;
      standing.tree -= all_.leaving[city] + all_.entering[city];
      if (all_.parents[city] < 0) continue;
      *edge = {static_cast<City>(city), static_cast<City>(all_.parents[city])};
      standing.tree += mender_.length_of(*edge++);
    }
    std::memcpy(open + words_, &standing, sizeof standing);
    return state;
  }
  std::size_t key_bytes() const override { return (words_ + 1) * sizeof(std::uint64_t); }
  bool revisits() const override { return false; }
  Cost unit() const override { return unit_; }

  void make_child(StateView state, Move city, std::span<std::uint8_t> child) const override {
    Standing standing = standing_of(state.data());
    std::memcpy(child.data(), state.data(),
                key_bytes() + sizeof(Cost) + (standing.open - 1) * sizeof(Edge));
    auto* open = reinterpret_cast<std::uint64_t*>(child.data());
    standing.last = city;
    if (city != 0) {
      open[city / 64] ^= std::uint64_t{1} << city % 64;
      standing.tree += all_.leaving[city] + all_.entering[city] +
                       mender_.remove(city, open, {edges_of(child.data()), --standing.open});
    }
    std::memcpy(open + words_, &standing, sizeof standing);
  }

  void expand(StateView states, Branches& out) const override {
    for (; !states.empty(); states = states.subspan(size_)) expand_one(states.data(), out);
  }

 private:
  struct Near {
    City city;
    float nearness;  ///< In units.
    float usage;
  };

  Standing standing_of(const std::uint8_t* state) const {
    return *reinterpret_cast<const Standing*>(state + words_ * sizeof(std::uint64_t));
  }
  template <class Byte>
  auto edges_of(Byte* state) const -> std::conditional_t<std::is_const_v<Byte>, const Edge, Edge>* {
    return reinterpret_cast<decltype(edges_of(state))>(state + key_bytes() + sizeof(Cost));
  }
  std::span<const Near> near(int city, bool entering = false) const {
    const int list = entering && !all_.is_symmetric ? all_.count + city : city;
    return std::span(near_).subspan(list * near_count_, near_count_);
  }

  void list_near_cities() {
    std::vector<std::tuple<float, Cost, City>> row;
    std::vector<float> gaps;
    for (int list = 0; list < all_.count * (all_.is_symmetric ? 1 : 2); ++list) {
      const int city = list % all_.count;
      const auto arc = [&](int other) {
        return list == city ? std::pair(city, other) : std::pair(other, city);
      };
      row.clear();
      for (int other = 0; other < all_.count; ++other) {
        const auto [from, to] = arc(other);
        if (other != city) row.emplace_back(all_.nearness[from][to], all_.tolled(from, to), other);
      }
      std::ranges::partial_sort(row, row.begin() + static_cast<std::ptrdiff_t>(near_count_));
      for (const auto& [nearness, weight, other] : std::span(row).first(near_count_)) {
        near_.push_back({other, nearness, all_.usage[arc(other).first][arc(other).second]});
      }
      const float gap = std::get<0>(row[std::min<std::size_t>(4, near_count_ - 1)]);
      if (gap > 0) gaps.push_back(gap);
    }
    std::ranges::sort(gaps);
    const Cost least = std::max(1e-30, 1e-3 * std::abs(all_.bound) / all_.count);
    unit_ = gaps.empty() ? 100 * least : std::max<Cost>(least, gaps[gaps.size() / 2] / 4);
    for (Near& each : near_) each.nearness /= static_cast<float>(unit_);
  }

  /// The open city that is cheapest to leave `city` for, or with `entering` to come from, of those
  /// that `allows`.
  template <class Allows>
  City cheapest(int city, bool entering, const std::uint64_t* open, const Allows& allows) const {
    City best = kNowhere;
    Cost least = kNoPlan;
    for (const City other : mender_.neighbours(city)) {
      if (all_.weights[city][other] >= least) break;
      if (!is_open(open, other) || !allows(other)) continue;
      const Cost own = entering ? all_.tolled(other, city) : all_.tolled(city, other);
      if (own < least) std::tie(best, least) = std::pair(other, own);
    }
    return best;
  }

  void expand_one(const std::uint8_t* state, Branches& out) const {
    const auto* open = reinterpret_cast<const std::uint64_t*>(state);
    const Standing standing = standing_of(state);
    const int last = static_cast<int>(standing.last);
    if (last == kNowhere) {
      out.add({});
      return out.end_state();
    }
    const City before_home = cheapest(0, true, open, [](City /*any*/) { return true; });
    if (standing.open == 1) {
      out.add({.cost = all_.distances[last][before_home] + all_.distances[before_home][0],
               .move = before_home,
               .reaches_goal = true});
      return out.end_state();
    }
    const Cost rest = standing.tree + all_.tolled(before_home, 0);
    const auto branch_to = [&](City city) {
      const Cost estimate = rest + all_.entering[city];
      const Cost bound = estimate - 1e-11 * std::abs(all_.bound);
      return Branch{all_.distances[last][city], all_.is_whole ? std::ceil(bound) : bound, estimate,
                    city};
    };
    if (const int mate = all_.mates[last]; mate != kNoMate && is_open(open, mate)) {
      out.add(branch_to(static_cast<City>(mate)));
      return out.end_state();
    }

    std::array<City, kSmallTour> offered{};
    const std::size_t most = all_.count <= kSmallTour ? kSmallTour : kOffered;
    std::size_t count = 0;
    for (const Near& each : near(last)) {
      if (count < kOfferedByNearness && is_open(open, each.city)) offered[count++] = each.city;
    }
    const auto is_new = [&](City city) {
      return std::find(offered.begin(), offered.begin() + count, city) == offered.begin() + count;
    };
    City next = cheapest(last, false, open, is_new);
    for (; count < most && next != kNowhere; next = cheapest(last, false, open, is_new))
      offered[count++] = next;
    for (const City city : std::span(offered).first(count)) {
      const std::span<float> row = out.add(branch_to(city));
      if (!row.empty()) describe(state, city, city == before_home, row.data());
    }
    out.end_state(next == kNowhere ? kNoPlan : branch_to(next).cost + branch_to(next).bound);
  }

  void describe(const std::uint8_t* state, City city, bool is_before_home, float* row) const {
    constexpr float kNoneNear = 30;
    const auto* open = reinterpret_cast<const std::uint64_t*>(state);
    const Standing standing = standing_of(state);
    const auto units = [&](float cost) { return cost / static_cast<float>(unit_); };
    // The two best ways on from a city, or into it, and how much the relaxation used them all.
    const auto ways = [&](int from, bool entering) {
      std::array<float, 3> found{kNoneNear, kNoneNear, 0};
      std::size_t seen = 0;
      for (const Near& each : near(from, entering)) {
        if (each.city == all_.mates[from] || (each.city != 0 && !is_open(open, each.city)))
          continue;
        if (seen < 2) found[seen++] = std::min(each.nearness, kNoneNear);
        found[2] += each.usage;
      }
      return found;
    };
    const int mate = all_.mates[city];
    const std::array<float, 3> own = ways(city, true);
    const std::array<float, 3> onward =
        mate == kNoMate && all_.is_symmetric ? own : ways(mate == kNoMate ? city : mate, false);
    int degree = 0;
    const Edge* edges = edges_of(state);
    for (std::size_t i = 0; i + 1 < standing.open; ++i)
      degree += static_cast<int>(edges[i].one == city) + static_cast<int>(edges[i].other == city);
    *row++ = units(all_.nearness[standing.last][city]);
    *row++ = all_.usage[standing.last][city];
    *row++ = static_cast<float>(degree);
    *row++ = own[0];
    *row++ = own[all_.is_symmetric && mate == kNoMate ? 1 : 0];  // If it is passed over.
    *row++ = own[2];
    *row++ = onward[0];
    *row++ = onward[2];
    *row++ = mate == kNoMate ? 0 : 1;
    *row++ = all_.is_symmetric ? 0 : 1;
    *row++ = all_.usage[city][0];
    *row++ = is_before_home ? 1 : 0;
    *row++ = 1 / (1 + 0.1F * static_cast<float>(standing.open));
    *row++ = units(static_cast<float>(all_.entering[city] - all_.leaving[standing.last]));
  }

  Relaxation all_;
  TreeMender mender_;
  std::size_t words_, size_, near_count_;
  std::vector<Near> near_;
  Cost unit_ = 1;
};

}  // namespace

std::unique_ptr<Expander> make_expander(const Cities& cities) {
  if (cities.count() < 3 || cities.count() > kMostCitiesAtOnce) return nearest_neighbour(cities);
  return std::make_unique<TourExpander>(cities);
}

}  // namespace crtr::tsp
