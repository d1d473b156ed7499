#pragma once

#include <map>

#include "core/watch.h"
#include "method/quota.h"
#include "method/words.h"

namespace crtr::method {

/// Keeps the shortest words that it is offered, one for each effect. Words fall into *cases*, and
/// each case keeps its own few, however long they are.
class Shelf {
 public:
  struct Entry {
    Word word;
    std::uint64_t effect = 0;  ///< A hash.
    std::size_t which_case = 0;
  };

  Shelf(std::size_t cases, std::size_t for_each_case)
      : for_each_case_(for_each_case), cases_(cases, Quota(for_each_case)) {}

  const std::vector<Entry>& entries() const { return entries_; }
  /// No longer word is kept, unless for its case.
  std::size_t limit() const { return quota_.limit(); }
  bool admits(std::size_t length, std::size_t which_case) const {
    return quota_.admits(length) || cases_[which_case].admits(length);
  }
  /// The length of its word for this effect, or else the greatest there is.
  std::size_t length_of(std::uint64_t effect) const {
    const std::size_t* place = places_.find(effect);
    return place == nullptr ? SIZE_MAX : entries_[*place].word.size();
  }

  /// Calls `take` with each word, and with those that are added meanwhile, until it returns false.
  /// As the shortest go first, few are added only to be dropped.
  template <class Take>
  void take_shortest_first(const Take& take) {
    std::map<std::size_t, std::vector<std::size_t>> waiting;
    for (std::size_t seen = 0, taken = 0;; ++taken) {
      check_stop_at(taken);
      for (; seen < entries_.size(); ++seen) waiting[entries_[seen].word.size()].push_back(seen);
      if (waiting.empty()) return;
      std::vector<std::size_t>& shortest = waiting.begin()->second;
      const Word word = entries_[shortest.back()].word;
      shortest.pop_back();
      if (shortest.empty()) waiting.erase(waiting.begin());
      if (!take(word)) return;
    }
  }

  void offer(Entry entry);
  /// Puts the shortest first, and drops what is beyond its new size.
  void tidy(std::size_t size);

 private:
  std::size_t for_each_case_;
  Quota quota_;
  std::vector<Quota> cases_;
  std::vector<Entry> entries_;
  KeyTable<std::size_t> places_;
};

}  // namespace crtr::method
