#include "engine/window_cache.h"

#include <algorithm>

namespace crtr::engine {

void WindowCache::look_up(const Architecture& network, const Observations& inputs,
                          std::size_t first, std::size_t count, Bags& missing) {
  const EncoderKind& encoder = kind_of(network.encoder);
  keys_.resize(kSlots);
  missing.clear();
  missing_keys_.clear();
  uses_.clear();
  const std::size_t size = inputs.layout.size();
  for (std::size_t input = first; input < first + count; ++input) {
    const auto cells = std::span(inputs.cells).subspan(input * size, size);
    uses_.scratch.clear();
    for (const auto [key, place] : finder_.of(cells, network, inputs.layout)) {
      const bool kept = keys_[key % kSlots] == key;
      uses_.scratch.push_back(kept ? key % kSlots : kSlots + missing_keys_.size());
      if (kept) continue;
      missing_keys_.push_back(key);
      encoder.add_bag(network, {cells, inputs.layout, place}, missing);
    }
    uses_.add(uses_.scratch);
  }
}

void WindowCache::add_up(const Kernels& kernels, Rows<const float> fresh, int width,
                         Rows<float> sums) {
  const auto stride = static_cast<std::size_t>(width);
  const Rows<float> results{results_.at_least((kSlots + missing_keys_.size()) * stride), stride};
  for (std::size_t row = 0; row < missing_keys_.size(); ++row)
    std::copy_n(fresh[row], width, results[kSlots + row]);
  for (std::size_t input = 0; input < uses_.count(); ++input) {
    std::fill_n(sums[input], width, 0.F);
    kernels.sum_rows(results, uses_[input].data(), static_cast<int>(uses_[input].size()), width,
                     sums[input], sums[input]);
  }
  // Slots are replaced only now, as the sums above may have read them.
  for (std::size_t row = 0; row < missing_keys_.size(); ++row) {
    const std::size_t slot = missing_keys_[row] % kSlots;
    keys_[slot] = missing_keys_[row];
    std::copy_n(fresh[row], width, results[slot]);
  }
}

}  // namespace crtr::engine
