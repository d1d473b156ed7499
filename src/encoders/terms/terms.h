#pragma once

#include "core/fail.h"
#include "encoders/encoder.h"

namespace crtr {

/// Deep Sets over a state's terms. A term's cells are its rows.
class TermsEncoder final : public EncoderKind {
 public:
  bool reads_terms() const override { return true; }
  bool sums_parts() const override { return true; }
  Summing summing(const Architecture& /*network*/) const override { return Summing::afresh; }

  /// A state's distance must be the sum of its terms', or it could not be updated as they change.
  void check(const Architecture& network) const override {
    if (network.head != Head::embedding || network.distance != Distance::dot || network.normalize ||
        network.windows.pooled_depth != 0)
      fail("the terms encoder needs a contrastive learner, distance = dot and normalize = false");
  }

  Runs runs(const Architecture& network) const override { return {network.input.categories, 1}; }
  double fan_in(const Architecture&, std::string_view) const override { return kQuietTable; }

  void add_bag(const Architecture& /*network*/, const InputPart& part, Bags& bags) const override {
    bags.add(part.cells);
  }

  void fill(const Architecture& network, const Observations& inputs, std::size_t first,
            std::size_t count, Bags& parts, Bags& uses) const override {
    parts.clear();
    uses.clear();
    for (std::size_t input = first; input < first + count; ++input) {
      std::uint32_t* use = uses.open(inputs.terms[input].size());
      for (const std::uint32_t term : inputs.terms[input]) {
        *use++ = parts.count();
        add_bag(network, {inputs.terms.cells(term)}, parts);
      }
      uses.close(use);
      for (const float weight : inputs.terms.weights(input)) uses.add_weight(weight);
    }
  }

  void fill_batch(const Architecture& network, const Observations& inputs, Bags& parts,
                  Bags& uses) const override {
    const Terms& terms = inputs.terms;
    for (std::size_t term = 0; term < terms.distinct(); ++term)
      add_bag(network, {terms.cells(term)}, parts);
    // Most terms recur within an input too, and are then picked once.
    std::vector<float> sums(terms.distinct());
    for (std::size_t input = 0; input < terms.count(); ++input) {
      uses.scratch.clear();
      const float* weight = terms.weights(input).data();
      for (const std::uint32_t term : terms[input]) {
        if (sums[term] == 0) uses.scratch.push_back(term);
        sums[term] += *weight++;
      }
      uses.add(uses.scratch);
      for (const std::uint32_t term : uses.scratch) uses.add_weight(std::exchange(sums[term], 0));
    }
  }
};

}  // namespace crtr
