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
  narrow.reserve(rows.size() / width_ * (width_ + large_.size()));
  for (; !rows.empty(); rows = rows.subspan(width_), ++count_) {
    const std::size_t first = narrow.size();
    narrow.insert(narrow.end(), rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(width_));
    for (const std::size_t i : large_)
      narrow.push_back(static_cast<float>(rows[i] - narrow[first + i]));
  }
  spool_->append(bytes_of<float>(narrow));
}

void StepStore::read(std::size_t first, std::size_t count, std::vector<double>& rows) const {
  const std::size_t stored = width_ + large_.size();
  std::vector<float> narrow(count * stored);
  spool_->read(first * stored * sizeof(float), std::as_writable_bytes(std::span(narrow)));
  rows.resize(count * width_);
  for (std::size_t row = 0; row < count; ++row) {
    std::copy_n(&narrow[row * stored], width_, &rows[row * width_]);
    for (std::size_t i = 0; i < large_.size(); ++i)
      rows[row * width_ + large_[i]] += narrow[row * stored + width_ + i];
  }
}

Dataset::Fetch StepStore::fetch(std::vector<std::size_t> columns,
                                std::vector<double> origin) const {
  return [store = *this, columns = std::move(columns), origin = std::move(origin)](
             std::size_t first, std::size_t count, Observations& out) {
    const std::size_t stored = store.width_ + store.large_.size();
    if (stored == columns.size() && origin.empty() && !out.layout.categorical()) {
      out.values.resize(out.values.size() + count * stored);
      return store.spool_->read(first * stored * sizeof(float),
                                std::as_writable_bytes(std::span(out.values).last(count * stored)));
    }
    std::vector<float> narrow(count * stored);
    store.spool_->read(first * stored * sizeof(float), std::as_writable_bytes(std::span(narrow)));
    std::vector<double> exact;
    if (!origin.empty()) store.read(first, count, exact);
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
