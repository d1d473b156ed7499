// The travelling salesman: move i visits city i, and the last move also returns to the first.
#include <algorithm>

#include "core/fail.h"
#include "crtr/domain.h"
#include "domain/entries.h"
#include "domain/parameters.h"
#include "tsp/cities.h"
#include "tsp/expander.h"
#include "tsp/part.h"
#include "tsp/random_cities.h"
#include "tsp/tour_picture.h"
#include "tsp/tours.h"
#include "tsp/tsplib.h"

namespace crtr {
namespace tsp {
namespace {

bool is_under_way(const Problem& problem) { return trip_in(problem.start).visited > 0; }

class Salesman final : public Domain {
 public:
  explicit Salesman(Parameters& parameters)
      : cities_(parameters.range("cities", 1, kMostCities).value_or(Range{20, 100})) {}

  std::string name() const override { return "tsp"; }
  std::string spec() const override { return "tsp:cities=" + cities_.text(); }

  bool has_features() const override { return true; }
  Layout layout(const Problem& /*problem*/) const override { return Layout::moves(kFeatures); }
  std::unique_ptr<Expander> expander(const Problem& problem) const override {
    return is_under_way(problem) ? Domain::expander(problem) : make_expander(Cities(problem));
  }
  std::optional<Part> part(const Problem& problem, const Plan& plan, std::size_t size,
                           Rng& rng) const override {
    if (is_under_way(problem)) return std::nullopt;
    return part_of_tour(problem, plan, size, rng);
  }

  int move_count(const Problem& problem) const override { return problem.cols; }

  bool apply(const Problem& problem, StateView state, Move city,
             std::span<std::uint8_t> child) const override {
    if (is_visited(state, city) || !keeps_mates(Cities(problem), state, city)) return false;
    const Trip trip = trip_in(state);
    std::ranges::copy(state, child.begin());
    set_item(child.data(), 0,
             Trip{static_cast<Move>(trip.visited + 1), trip.visited > 0 ? trip.first : city, city});
    child[sizeof(Trip) + city / 8] |= 1 << (city % 8);
    return true;
  }

  bool is_goal(const Problem& problem, StateView state) const override {
    return trip_in(state).visited == problem.cols;
  }

  bool has_move_costs() const override { return true; }
  Cost move_cost(const Problem& problem, StateView state, Move city) const override {
    const Trip trip = trip_in(state);
    if (trip.visited == 0) return 0;
    const Cities cities(problem);
    const bool is_last = trip.visited + 1 == cities.count();
    return cities.distance(trip.last, city) + (is_last ? cities.distance(city, trip.first) : 0);
  }

  bool has_bound() const override { return true; }
  /// The shortest way on, and the shortest way home.
  Cost bound(const Problem& problem, StateView state) const override {
    const Trip trip = trip_in(state);
    if (trip.visited == 0 || is_goal(problem, state)) return 0;
    const Cities cities(problem);
    Cost on = kNoPlan;
    Cost home = kNoPlan;
    for (int city = 0; city < cities.count(); ++city) {
      if (is_visited(state, city)) continue;
      on = std::min(on, cities.distance(trip.last, city));
      home = std::min(home, cities.distance(city, trip.first));
    }
    return on + home;
  }

  Problem generate(Rng& rng) const override {
    return random_cities(rng.between(cities_.low, cities_.high), rng);
  }

  void read(Lines& lines, const OnInstance& on_instance) const override {
    read_tsplib(lines, on_instance);
  }
  bool takes_file(const std::filesystem::path& file) const override {
    return !is_beside_instances(file);
  }
  State parse_goal(const Problem& /*problem*/, std::string_view /*text*/) const override {
    fail("a tour has no goal but to visit every city");
  }
  std::string format(const Problem& problem, StateView /*state*/) const override {
    return format_tsplib(Cities(problem));
  }
  std::string draw(const Problem& problem, StateView /*state*/) const override {
    const Cities cities(problem);
    return fmt::format("{} {} with {}{} distances", cities.count(),
                       cities.count() == 1 ? "city" : "cities",
                       cities.is_symmetric() ? "" : "one-way ", name_of(cities.metric()));
  }
  std::string draw_plan(const Problem& problem, const Plan& plan) const override {
    return draw_tour(Cities(problem), plan);
  }

  Plan parse_plan(const Problem& problem, std::string_view text) const override {
    return parse_tour(Cities(problem), text).plan;
  }
  std::string format_plan(const Problem& problem, const Plan& plan) const override {
    return format_tour(Cities(problem), plan);
  }
  Verdict judge(const Problem& problem, std::string_view text) const override {
    const WrittenTour tour = parse_tour(Cities(problem), text);
    Verdict verdict = check_tour(Cities(problem), tour);
    if (verdict.fault.empty()) verdict.cost = plan_cost(*this, problem, tour.plan);
    return verdict;
  }

 private:
  /// A city's mate follows it at once, but that of the first city may instead come last.
  static bool keeps_mates(const Cities& cities, StateView state, int city) {
    const Trip trip = trip_in(state);
    if (trip.visited <= 1) return true;
    const int owed = cities.mate(trip.last);
    if (owed != kNoMate && !is_visited(state, owed)) return city == owed;
    return cities.mate(city) != trip.first || trip.visited + 1 == cities.count();
  }

  Range cities_;
};

}  // namespace
}  // namespace tsp

std::shared_ptr<const Domain> make_tsp(Parameters& parameters) {
  return std::make_shared<tsp::Salesman>(parameters);
}

}  // namespace crtr
