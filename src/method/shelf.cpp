#include "method/shelf.h"

#include <algorithm>

namespace crtr::method {

void Shelf::offer(Entry entry) {
  const std::size_t length = entry.word.size();
  if (!admits(length, entry.which_case)) return;
  if (const auto [place, fresh] = places_.insert(entry.effect, entries_.size()); !fresh) {
    if (length < entries_[place].word.size()) entries_[place] = std::move(entry);
    return;
  }
  for (Quota* quota : {&quota_, &cases_[entry.which_case]}) {
    if (quota->admits(length)) quota->add(length);
  }
  entries_.push_back(std::move(entry));
}

void Shelf::tidy(std::size_t size) {
  std::vector<Entry> all = std::exchange(entries_, {});
  // Among equals the hash decides, so that no way of making words crowds out another.
  std::vector<std::pair<std::uint64_t, Entry*>> ranked;
  ranked.reserve(all.size());
  for (Entry& entry : all)
    ranked.emplace_back(entry.word.size() << 44 | entry.effect >> 20, &entry);
  std::ranges::sort(ranked);
  quota_ = Quota(size);
  std::ranges::fill(cases_, Quota(for_each_case_));
  places_ = KeyTable<std::size_t>(std::min(size, all.size()));
  for (const auto& [rank, entry] : ranked) offer(std::move(*entry));
}

}  // namespace crtr::method
