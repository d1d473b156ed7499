#include "pddl/wl_features.h"

#include <algorithm>

#include "core/watch.h"

// Stored models depend on every hash here.
namespace crtr::pddl {
namespace {

/// So many atoms that give an object one role.
constexpr int kCrowd = 3;

enum class Salt : std::uint8_t { type, constant, label };

std::uint64_t salted(Salt salt, std::uint64_t word) {
  return mixed(mixed(0, static_cast<std::uint64_t>(salt)), word);
}

Cell cell_of(std::uint64_t hash) { return (hash >> 8) % kTermCategories; }

/// Whether some column has no object twice. Other fixed facts, such as a map's roads, grow faster
/// than the objects do, and say little about any one of them.
bool is_sparse(const Table& facts, std::span<const ObjectSet> columns) {
  return std::ranges::any_of(
      columns, [&](const ObjectSet& column) { return column.size() == facts.size(); });
}

class WlTracker final : public TermTracker {
 public:
  explicit WlTracker(std::shared_ptr<const Task> task)
      : task_(std::move(task)), features_(*task_), keys_(features_.objects()) {}

  std::span<const Change> go_to(StateView state) override {
    const WlFeatures::Difference& difference = features_.go_to(state);
    changes_.clear();
    renewed_.clear();
    for (const Object object : difference.objects) {
      const std::uint64_t key = features_.key_of(object);
      if (key == keys_[object]) continue;
      changes_.push_back({key, 1});
      renewed_.push_back(object);
    }
    for (std::size_t i = 0; i < renewed_.size(); ++i) {
      if (const auto old = std::exchange(keys_[renewed_[i]], changes_[i].key))
        changes_.push_back({*old, -1});
    }
    for (const auto& [label, count] : difference.labels) changes_.push_back({label, count});
    return changes_;
  }

  std::vector<Cell> cells_of(std::size_t change) const override {
    return change < renewed_.size() ? features_.cells_of_object(renewed_[change])
                                    : WlFeatures::cells_of_label(changes_[change].key);
  }

 private:
  std::shared_ptr<const Task> task_;
  WlFeatures features_;
  std::vector<std::optional<std::uint64_t>> keys_;  ///< By object.
  std::vector<Change> changes_;
  std::vector<Object> renewed_;  ///< Whose new terms the first changes are.
};

}  // namespace

std::unique_ptr<TermTracker> make_tracker(std::shared_ptr<const Task> task) {
  return std::make_unique<WlTracker>(std::move(task));
}

void WlFeatures::Tally::add(std::uint64_t item, int change) {
  const auto entry = std::ranges::find(entries_, item, &Entry::first);
  if (entry == entries_.end()) {
    entries_.emplace_back(item, change);
    key_ ^= item;
  } else if (entry->second + change != 0) {
    entry->second += change;
  } else {
    *entry = entries_.back();
    entries_.pop_back();
    key_ ^= item;
  }
}

/// Those of a state in which nothing that can change is true.
void WlFeatures::add_first_terms() {
  const Vocabulary& vocabulary = task_.vocabulary();
  state_.resize(task_.layout.size());
  for (Object object = 0; object < things_.size(); ++object) {
    check_stop_at(object);
    Tally& roles = touch(object).roles;
    roles.add(salted(Salt::type, vocabulary.objects[object].type), 1);
    if (object < task_.rules->vocabulary.objects.size())
      roles.add(salted(Salt::constant, object), 1);
  }
  for (Id predicate = 0; predicate < task_.statement.facts.size(); ++predicate) {
    const Table& facts = task_.statement.facts[predicate];
    if (!vocabulary.is_fixed(predicate) || !is_sparse(facts, task_.ranges.of_column[predicate]))
      continue;
    for (std::size_t row = 0; row < facts.size(); ++row)
      count_atom(predicate, facts[row], AtomStatus::fixed, 1);
  }
  for (const Condition* goal : conjuncts_of(task_.statement.goal)) {
    const Id predicate = goal->atom.symbol;
    if (goal->kind != Condition::Kind::atom || vocabulary.is_fixed(predicate)) continue;
    const std::vector<Object> row = objects_of(goal->atom);
    const std::optional<Fact> fact = task_.layout.find(predicate, row.data());
    if (fact && goals_.insert(fact->key(), !goal->negated).second && !goal->negated)
      count_atom(predicate, row, AtomStatus::wanted, 1);
  }
}

WlFeatures::Thing& WlFeatures::touch(Object object) {
  Thing& thing = things_[object];
  if (!std::exchange(thing.touched, true)) difference_.objects.push_back(object);
  return thing;
}

void WlFeatures::count_atom(Id predicate, Row row, AtomStatus status, int change) {
  if (++atoms_counted_ % 4096 == 0) check_stop();
  std::uint64_t label = salted(Salt::label, 8 * predicate + static_cast<Id>(status));
  for (const Object object : row) label = mixed(label, task_.vocabulary().objects[object].type);
  if (status != AtomStatus::fixed) {
    labels_.add(label, change);
    difference_.labels.emplace_back(label, change);
  }
  const auto side = [&](std::size_t own, std::size_t other) {
    return mixed(label, own * kMostArguments + other);
  };
  for (std::size_t own = 0; own < row.size(); ++own) {
    touch(row[own]).roles.add(side(own, own), change);
    for (std::size_t other = 0; other < row.size(); ++other) {
      if (other != own)
        count_tie(
            row[own],
            {row[other], side(own, own), side(other, other), side(own, other), side(other, own)},
            change);
    }
  }
}

void WlFeatures::count_tie(Object object, const Tie& tie, int change) {
  std::vector<Tie>& ties = things_[object].ties;
  if (change > 0) return ties.push_back(tie);
  // A tie that a move made is likely to be the next to go.
  Tie& gone = *std::find_if(ties.rbegin(), ties.rend(), [&](const Tie& each) {
    return each.other == tie.other && each.own_side == tie.own_side;
  });
  if (gone.shown != 0) things_[gone.other].neighbours.add(gone.shown, -1);
  gone = ties.back();
  ties.pop_back();
}

bool WlFeatures::Thing::shows_roles_as(std::uint64_t role) const {
  return std::ranges::find(roles.entries(), role, &Tally::Entry::first)->second < kCrowd;
}

void WlFeatures::show_roles(Thing& thing) {
  for (Tie& tie : thing.ties) {
    const std::uint64_t shown =
        mixed(tie.other_side, thing.shows_roles_as(tie.own_role) ? thing.roles.key() : 0);
    if (shown == tie.shown) continue;
    Tally& tally = touch(tie.other).neighbours;
    if (tie.shown != 0) tally.add(tie.shown, -1);
    tally.add(tie.shown = shown, 1);
  }
}

const WlFeatures::Difference& WlFeatures::go_to(StateView state) {
  if (!std::exchange(is_whole_, false)) forget();
  for (const Object object : difference_.objects) things_[object].touched = false;
  difference_.objects.clear();
  difference_.labels.clear();
  if (state_.empty()) add_first_terms();
  task_.layout.compare(state_, state, changes_);
  std::array<Object, kMostArguments> room;
  for (const Change& change : changes_) {
    const Row row = task_.layout.row_of(change, room);
    const bool* wanted = goals_.find(change.fact.key());
    const int sign = change.is_true ? 1 : -1;
    if (wanted != nullptr && *wanted) {
      count_atom(change.predicate, row, AtomStatus::wanted, -sign);
      count_atom(change.predicate, row, AtomStatus::achieved, sign);
    } else {
      count_atom(change.predicate, row,
                 wanted != nullptr ? AtomStatus::unwanted : AtomStatus::is_true, sign);
    }
  }
  std::ranges::copy(state, state_.begin());
  // Those that this touches in turn have the same roles as before.
  for (std::size_t i = 0, count = difference_.objects.size(); i < count; ++i) {
    check_stop_at(i);
    show_roles(things_[difference_.objects[i]]);
  }
  is_whole_ = true;
  return difference_;
}

void WlFeatures::forget() {
  state_.clear();
  goals_ = {};
  things_.assign(objects(), {});
  labels_ = {};
  difference_ = {};
}

std::vector<Cell> WlFeatures::cells_of_object(Object object) const {
  std::vector<Cell> cells;
  for (const auto& [role, count] : things_[object].roles.entries()) cells.push_back(cell_of(role));
  for (const Tie& tie : things_[object].ties) {
    if (!things_[tie.other].shows_roles_as(tie.other_role)) {
      cells.push_back(cell_of(tie.own_side));
      continue;
    }
    for (const auto& [role, count] : things_[tie.other].roles.entries())
      cells.push_back(cell_of(mixed(tie.own_side, role)));
  }
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

std::vector<Cell> WlFeatures::cells_of_label(std::uint64_t label) { return {cell_of(label)}; }

void WlFeatures::list(Terms& terms) const {
  for (Object object = 0; object < things_.size(); ++object)
    terms.use(key_of(object), [&] { return cells_of_object(object); });
  // The tally's order depends on the states that came before, and sums must not.
  std::vector<Tally::Entry> labels(labels_.entries().begin(), labels_.entries().end());
  std::ranges::sort(labels);
  for (const Tally::Entry& label : labels) {
    for (int atom = 0; atom < label.second; ++atom)
      terms.use(label.first, [&] { return cells_of_label(label.first); });
  }
}

}  // namespace crtr::pddl
