#pragma once

#include <unordered_map>

#include "pddl/terms/measures.h"

namespace crtr::pddl {

/// For each atom of the goal that names a place or a level: how far from there its thing is now,
/// or whatever carries that. Each thread has its own.
class Gaps {
 public:
  struct Gap {
    std::uint64_t name = 0;  ///< Says of what, on which measure, and which way. 0 if there is none.
    float size = 0;
    std::uint64_t bond =
        0;  ///< Whether the thing is carried, and how its carrier stands to the place.

    bool operator==(const Gap&) const = default;
  };
  struct Changed {
    Object thing;  ///< Or kNoObject.
    Gap before, after;
  };

  /// Both must outlive it. At first no atom is true.
  Gaps(const Task& task, const Measures& measures);

  void note(const Change& change, Row row);
  /// By the atoms that were noted since the last call.
  std::span<const Changed> changes();

 private:
  /// A set of objects that matters only while it has just one.
  struct Sole {
    void change(Object object, bool is_in) {
      all ^= object;
      count += is_in ? 1 : -1;
    }
    Object get() const { return count == 1 ? all : kNoObject; }

    Object all = 0;
    int count = 0;
  };
  struct Aim {
    std::uint64_t name;
    std::size_t measure;
    Object thing, place;
    Sole at;  ///< By the atoms that differ from the goal's only in the place.
    Gap gap;
    bool is_stale = false;
  };
  /// The last stands for whoever the tokens are about, such as a robot that has no name.
  struct Thing {
    Sole place, carrier;
    std::vector<Object> cargo;
    std::vector<std::uint32_t> aims;
  };

  void add_aims(const Change& goal, std::vector<std::vector<Object>>& places);
  void note_pair(Object first, Object second, bool is_true);
  void make_stale(std::span<const std::uint32_t> aims);
  Gap gap_of(const Aim& aim);

  const Task& task_;
  const Measures& measures_;
  std::vector<Aim> aims_;
  std::vector<std::vector<std::size_t>> aimed_columns_;  ///< By predicate.
  std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> aims_by_rest_;
  std::vector<Thing> things_;
  std::vector<bool> is_place_;
  std::unordered_map<std::uint64_t, std::vector<float>> distances_;  ///< By measure and place.
  std::vector<std::uint32_t> stale_;
  std::vector<Changed> changed_;
};

}  // namespace crtr::pddl
