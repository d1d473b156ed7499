#include "data/decide/step_store.h"

#include <algorithm>
#include <cmath>

#include "io/bytes.h"

namespace crtr::data {

void StepStore::add(std::span<const double> rows) {
  constexpr double kLarge = 100;
  for (std::size_t i = 0; count_ == 0 && i < std::min(width_, rows.size()); ++i) {
    if (std::abs(rows[i]) >= kLarge) large_.push_back(i);
  }
  std::vector<float> narrow;
  narrow.reserve(rows.size() / width_ * stored_width());
  for (; !rows.empty(); rows = rows.subspan(width_), ++count_) {
    const std::size_t first = narrow.size();
    narrow.insert(narrow.end(), rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(width_));
    for (const std::size_t i : large_)
      narrow.push_back(static_cast<float>(rows[i] - narrow[first + i]));
  }
  spool_->append(bytes_of<float>(narrow));
}

void StepStore::append_stored(std::size_t first, std::size_t count, std::vector<float>& out) const {
  out.resize(out.size() + count * stored_width());
  spool_->read(first * stored_width() * sizeof(float),
               std::as_writable_bytes(std::span(out).last(count * stored_width())));
}

void StepStore::widen(std::span<const float> stored, std::vector<double>& rows) const {
  rows.resize(stored.size() / stored_width() * width_);
  for (std::size_t first = 0; !stored.empty();
       first += width_, stored = stored.subspan(stored_width())) {
    std::copy_n(stored.begin(), width_, &rows[first]);
    for (std::size_t i = 0; i < large_.size(); ++i) rows[first + large_[i]] += stored[width_ + i];
  }
}

void StepStore::read(std::size_t first, std::size_t count, std::vector<double>& rows) const {
  std::vector<float> narrow;
  append_stored(first, count, narrow);
  widen(narrow, rows);
}

Dataset::Fetch StepStore::fetch(std::vector<std::size_t> columns,
                                std::vector<double> origin) const {
  return [store = *this, columns = std::move(columns), origin = std::move(origin)](
             std::size_t first, std::size_t count, Observations& out) {
    const std::size_t stored = store.stored_width();
    if (stored == columns.size() && origin.empty() && !out.layout.categorical())
      return store.append_stored(first, count, out.values);
    std::vector<float> narrow;
    store.append_stored(first, count, narrow);
    std::vector<double> exact;
    if (!origin.empty()) store.widen(narrow, exact);
    for (std::size_t row = 0; row < count; ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const bool centred = !origin.empty() && origin[i] != 0;
        const float value =
            centred ? static_cast<float>(exact[row * store.width_ + columns[i]] - origin[i])
                    : narrow[row * stored + columns[i]];
        out.layout.categorical() ? out.cells.push_back(static_cast<Cell>(value))
                                 : out.values.push_back(value);
      }
    }
  };
}

}  // namespace crtr::data
