#include "data/dataset_builder.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "io/bytes.h"

namespace crtr {

void DatasetBuilder::set_layout(const Layout& layout, std::vector<std::string> features) {
  layout_ = layout;
  features_ = std::move(features);
}

void DatasetBuilder::add(std::span<const float> values) {
  check_finite(values);
  if (layout_.categorical()) {
    add_cells(values);
  } else {
    spool_->append(bytes_of(values));
  }
  steps_ += values.size() / layout_.size();
  tick(values.size_bytes());
}

void DatasetBuilder::check_finite(std::span<const float> values) const {
  const auto bad = std::ranges::find_if(values, [](float value) { return !std::isfinite(value); });
  if (bad == values.end()) return;
  const std::size_t index = bad - values.begin();
  fail("episode {}, step {}, column {} is {} (all counted from 0)", starts_.size() - 1,
       steps_ - starts_.back() + index / layout_.size(), index % layout_.size(),
       std::isnan(*bad) ? "NaN" : "infinite");
}

void DatasetBuilder::add_cells(std::span<const float> values) {
  std::vector<Cell> cells;
  cells.reserve(values.size());
  for (const float value : values) {
    if (value < 0 || value >= static_cast<float>(layout_.categories) || value != std::floor(value))
      fail("{} is not one of the {} categories", value, layout_.categories);
    cells.push_back(static_cast<Cell>(value));
  }
  spool_->append(bytes_of<Cell>(cells));
}

void DatasetBuilder::end_episode() {
  if (steps_ == starts_.back()) return;
  if (starts_.size() > limits::kEpisodes)
    fail("the data is over the limit of {} episodes", limits::kEpisodes);
  starts_.push_back(steps_);
}

void DatasetBuilder::tick(std::size_t bytes) {
  since_poll_ += bytes;
  if (since_poll_ < limits::kMegabyte || !poll_) return;
  since_poll_ = 0;
  poll_();
}

Dataset DatasetBuilder::finish() {
  end_episode();
  if (steps_ == 0) fail("there are no episodes");
  return {
      layout_, starts_, features_,
      [spool = spool_, layout = layout_](std::size_t first, std::size_t count, Observations& out) {
        const auto fetch = [&]<class Item>(std::vector<Item>& items) {
          items.resize(items.size() + count * layout.size());
          spool->read(first * layout.size() * sizeof(Item),
                      std::as_writable_bytes(std::span(items).last(count * layout.size())));
        };
        layout.categorical() ? fetch(out.cells) : fetch(out.values);
      }};
}

}  // namespace crtr
