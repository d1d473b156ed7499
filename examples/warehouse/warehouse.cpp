// A robot collects five parcels among shelves and brings them to a dock. Every warehouse differs.
// Usage: warehouse [MINUTES]
#include <crtr/solver.h>
#include <crtr/train.h>

#include <algorithm>
#include <array>
#include <iostream>

namespace {

constexpr int kSide = 11;
constexpr int kParcels = 5;
enum Kind : std::uint8_t { kShelf, kFloor, kDock, kParcel, kRobot, kRobotAtDock, kKinds };

/// The context is the floor plan, in which parcel n is kParcel + n. A state is the robot's cell and
/// a bit for each parcel still waiting.
class Warehouse final : public crtr::Domain {
 public:
  std::string name() const override { return "warehouse"; }
  int move_count(const crtr::Problem& /*site*/) const override { return 4; }

  bool apply(const crtr::Problem& site, crtr::StateView state, crtr::Move move,
             std::span<std::uint8_t> child) const override {
    child[0] = state[0] + std::array{-kSide, kSide, -1, 1}.at(move);
    const int there = site.context[child[0]];
    child[1] = there >= kParcel ? state[1] & ~(1 << (there - kParcel)) : state[1];
    return there != kShelf;
  }

  bool is_goal(const crtr::Problem& site, crtr::StateView state) const override {
    return state[1] == 0 && site.context[state[0]] == kDock;
  }

  crtr::Layout layout(const crtr::Problem& /*site*/) const override {
    return {kSide, kSide, kKinds};
  }
  std::optional<crtr::Cell> padding() const override { return kShelf; }
  std::vector<crtr::Cell> anchors() const override { return {kParcel, kRobot, kRobotAtDock}; }

  void encode(const crtr::Problem& site, crtr::StateView state,
              std::span<crtr::Cell> cells) const override {
    std::ranges::transform(site.context, cells.begin(), [&](int there) -> crtr::Cell {
      if (there < kParcel) return there;
      return ((state[1] >> (there - kParcel)) & 1) != 0 ? kParcel : kFloor;
    });
    cells[state[0]] = cells[state[0]] == kDock ? kRobotAtDock : kRobot;
  }

  /// Shelves may wall a parcel in, so it tries until a search shows that they do not.
  crtr::Problem generate(crtr::Rng& rng) const override {
    while (true) {
      crtr::Problem site{kSide, kSide, std::vector<std::uint8_t>(kSide * kSide, kShelf), {}};
      std::vector<std::uint8_t> floor;
      for (int row = 1; row < kSide - 1; ++row) {
        for (int col = 1; col < kSide - 1; ++col) {
          if (rng.chance(0.8)) site.context[floor.emplace_back(row * kSide + col)] = kFloor;
        }
      }
      rng.shuffle(floor);
      for (int i = 0; i <= kParcels; ++i) site.context[floor.at(i)] = kDock + i;
      site.start = {floor.back(), (1 << kParcels) - 1};
      if (crtr::breadth_first(*this, site).status == crtr::Status::solved) return site;
    }
  }
};

void print(const char* name, const std::vector<crtr::Result>& results) {
  const crtr::Figures figures(0, results);
  std::cout << name << ": solved "
            << std::ranges::count(results, crtr::Status::solved, &crtr::Result::status) << " of "
            << results.size() << ", " << static_cast<int>(figures.mean_nodes()) << " nodes, "
            << figures.mean_length().value_or(0) << " moves\n";
}

}  // namespace

int main(int count, char** arguments) try {
  const Warehouse warehouse;
  crtr::Recipe recipe = crtr::Recipe::load("custom", "self");
  recipe.minutes = count > 1 ? std::stod(arguments[1]) : 3;
  recipe.encoder = crtr::Encoder::window;
  recipe.radius = 8;
  recipe.width = 64;
  recipe.symmetric = true;
  const crtr::Model model =
      crtr::train(warehouse, recipe, {.folder = "runs/warehouse", .overwrite = true, .threads = 1})
          .model;

  const std::vector<crtr::Problem> sites = crtr::generate_problems(warehouse, 100, 0);
  std::vector<crtr::Instance> instances;
  instances.reserve(sites.size());
  for (const crtr::Problem& site : sites) instances.push_back({.problem = site});
  // The shortener is off, since its work would not show in the nodes.
  print("learned", crtr::Solver(warehouse, model, {.shorten = 0}).solve(instances));
  std::vector<crtr::Result> blind(sites.size());
  std::ranges::transform(sites, blind.begin(),
                         [&](auto& site) { return crtr::breadth_first(warehouse, site); });
  print("breadth-first", blind);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
