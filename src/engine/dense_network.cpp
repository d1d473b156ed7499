#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>
#include <variant>

#include "engine/network.h"
#include "model/layer_names.h"

namespace crtr::engine {
namespace {

/// Four AMX tiles high, and enough to hide the latency of loading a wide layer's weights.
constexpr int kWideBatch = 64;

/// Each row less its mean. A layer made of these gives results whose mean is 0.
Tensor centred(Tensor tensor) {
  constexpr double kLargest = std::numeric_limits<float>::max();
  const std::ptrdiff_t width = tensor.shape.back();
  for (auto row = tensor.values.begin(); row != tensor.values.end(); row += width) {
    const double mean = std::reduce(row, row + width, 0.0) / static_cast<double>(width);
    for (float& value : std::span(row, width))
      value = static_cast<float>(std::clamp(value - mean, -kLargest, kLargest));
  }
  return tensor;
}

Rows<const float> rows_of(const Tensor& matrix) {
  return {matrix.values.data(), static_cast<std::size_t>(matrix.shape[1])};
}

Packer::Weight weights_of(const Tensor& matrix) {
  return [&matrix](int input, int col) { return matrix.values[input * matrix.shape[1] + col]; };
}

class DenseNetwork final : public Network {
 public:
  DenseNetwork(const Model& model, Precision precision, const NarrowProducts& products)
      : shape_(model.architecture),
        padded_(round_up(shape_.width, kPadding)),
        small_chunk_(products.chunk_rows),
        head_weights_(model.tensors.at("head.weight").values),
        head_bias_(model.tensors.at("head.bias").values) {
    const Tensors& tensors = model.tensors;
    const int width = shape_.width;
    const auto hidden = [&](const Tensor& matrix, const Tensor& bias) -> Weights {
      if (precision == Precision::fp32)
        return packer_.matrix(width, width, weights_of(matrix), bias.values);
      return NarrowLayer(packer_, products, precision, {width, width}, rows_of(matrix),
                         bias.values);
    };
    for (int index = 0; index <= shape_.depth; ++index) {
      const std::string name = layer_name(index);
      const Tensor matrix = centred(tensors.at(name + ".weight"));
      const Tensor bias = centred(tensors.at(name + ".bias"));
      Layer& layer = layers_.emplace_back();
      if (shape_.gated && index % 2 == 1) {
        const std::string gate = gate_name(index);
        layer.gate = hidden(tensors.at(gate + ".weight"), tensors.at(gate + ".bias"));
      }
      layer.weights =
          index > 0 ? hidden(matrix, bias) : pack_stem(model, matrix, bias, precision, products);
      layer.norm = {width, packer_.vector(tensors.at(name + ".norm.weight").values),
                    packer_.vector(tensors.at(name + ".norm.bias").values)};
    }
    head_ = packer_.matrix(
        width, shape_.outputs,
        [&](int input, int col) { return head_weights_[col * width + input]; }, head_bias_);
    if (!shape_.input.categorical()) {
      mean_ = tensors.at("input.mean").values;
      scale_ = tensors.at("input.scale").values;
    }
  }

  int chunk(const Layout& /*layout*/) const override {
    // Small layers' rows stay in the L1 cache. Large ones gain more from sharing their weights.
    const int rows = is_wide() ? 96 : small_chunk_;
    return shape_.sums_parts() ? rows / 2 : rows;
  }

  int efficient_batch() const override { return is_wide() ? kWideBatch : kUsualBatch; }

  Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                            Scratch& scratch) const override {
    const std::size_t outputs = head_.cols;
    const Rows<float> out{scratch.outputs.at_least(count * outputs), outputs};
    kernels_.multiply(features(inputs, first, count, scratch), count, head_, out);
    return out;
  }

  bool folds_head() const override {
    return shape_.gives_embedding() && shape_.distance == Distance::dot && !shape_.normalize &&
           fixed_.has_value();
  }

  std::shared_ptr<const FoldedHead> fold_head(std::span<const float> embedding) const override {
    FoldedHead folded{std::vector<float>(padded_)};
    const std::size_t width = shape_.width;
    for (std::size_t output = 0; output < embedding.size(); ++output) {
      const float share = embedding[output];
      for (std::size_t unit = 0; unit < width; ++unit)
        folded.weights[unit] += share * head_weights_[output * width + unit];
      folded.constant += share * head_bias_[output];
    }
    return std::make_shared<FoldedHead>(std::move(folded));
  }

  Rows<const float> features(const Observations& inputs, std::size_t first, int count,
                             Scratch& scratch) const override {
    Rows<const float> sums;
    int rows = count;
    if (fixed_) {
      sums = scratch.sums.add_up(kernels_, shape_, *fixed_, inputs, first, count);
      rows = scratch.sums.ends().back();
    } else if (shape_.reads_one_hot()) {
      if (caches_windows_)
        scratch.windows.look_up(shape_, inputs, first, count, scratch.bags);
      else
        encoder_.fill(shape_, inputs, first, count, scratch.bags, scratch.uses);
      rows = static_cast<int>(scratch.bags.count());
    } else {
      sums = plain_numbers(inputs, first, count, scratch);
    }
    // Rows a power of two apart would compete for the same cache sets.
    const std::size_t stride = padded_ + kPadding;
    const std::size_t size = (std::max(rows, count) + NarrowProducts::kRowSlack) * stride;
    Activations units{{scratch.trunk.at_least(size), stride},
                      {scratch.branch.at_least(size), stride},
                      {scratch.product.at_least(size), stride}};
    kernels_.normalize(stem(sums, rows, scratch, units.product), rows, layers_[0].norm,
                       Finish::relu, units.trunk);
    const int pooled = shape_.first_pooled_layer();
    for (int index = 1; index < pooled; ++index) run_layer(index, rows, scratch, units);
    if (shape_.sums_parts()) sum_parts(count, scratch, units);
    for (int index = pooled; index <= shape_.depth; ++index)
      run_layer(index, count, scratch, units);
    return units.trunk;
  }

 private:
  struct Table {
    Rows<const float> rows;
    const float* bias = nullptr;
  };
  /// A stem with no weights here has them all in `fixed_`.
  using Weights = std::variant<std::monostate, PackedMatrix, NarrowLayer, Table>;

  struct Layer {
    Weights weights;
    LayerNorm norm;
    std::optional<Weights> gate;
  };

  struct Activations {
    Rows<float> trunk, branch, product;
  };

  /// Whether its weights outgrow the L2 cache.
  bool is_wide() const { return shape_.width > 256; }

  Weights pack_stem(const Model& model, const Tensor& matrix, const Tensor& bias,
                    Precision precision, const NarrowProducts& products) {
    const int inputs = static_cast<int>(shape_.stem_inputs());
    if (encoder_.has_own_table()) {
      fixed_ = pack_fixed_table(packer_, shape_, model.tensors.at(encoder_.table()),
                                std::vector<float>(inputs), precision);
      if (precision == Precision::int8)
        return NarrowLayer(packer_, products, precision, {inputs, shape_.width}, rows_of(matrix),
                           bias.values);
    } else if (encoder_.summing(shape_) != Summing::incremental) {
      return Table{packer_.table(inputs, shape_.width, weights_of(matrix)),
                   packer_.vector(bias.values)};
    } else if (shape_.reads_one_hot()) {
      fixed_ = pack_fixed_table(packer_, shape_, matrix, bias.values, precision);
      return {};
    }
    return packer_.matrix(inputs, shape_.width, weights_of(matrix), bias.values);
  }

  Rows<const float> plain_numbers(const Observations& inputs, std::size_t first, int count,
                                  Scratch& scratch) const {
    const std::size_t size = shape_.input.size() * shape_.planes();
    float* numbers = scratch.features.at_least(count * size);
    if (shape_.input.categorical()) {
      std::copy_n(&inputs.cells[first * size], count * size, numbers);
    } else {
      for (std::size_t i = 0; i < count * size; ++i) {
        numbers[i] =
            (inputs.values[first * size + i] - mean_[i % mean_.size()]) * scale_[i % mean_.size()];
      }
    }
    return {numbers, size};
  }

  Rows<const float> stem(Rows<const float> in, int rows, Scratch& scratch, Rows<float> out) const {
    const Bags& bags = scratch.bags;
    if (const auto* matrix = std::get_if<PackedMatrix>(&layers_[0].weights)) {
      kernels_.multiply(in, rows, *matrix, out);
    } else if (const auto* narrow = std::get_if<NarrowLayer>(&layers_[0].weights)) {
      narrow->multiply(narrow->narrow(in, rows, scratch.narrow), rows, out);
    } else if (const auto* table = std::get_if<Table>(&layers_[0].weights)) {
      for (int bag = 0; bag < rows; ++bag) {
        kernels_.sum_rows(table->rows, bags[bag].data(), static_cast<int>(bags[bag].size()),
                          padded_, table->bias, out[bag]);
      }
    } else {
      return in;
    }
    return out;
  }

  void run_layer(int index, int rows, Scratch& scratch, const Activations& units) const {
    const Layer& layer = layers_[index];
    const bool last = ends_block(index);
    const Rows<const float> in = last ? units.branch : units.trunk;
    Rows<float> product = units.product;
    if (const auto* own = std::get_if<NarrowLayer>(&layer.weights)) {
      // The inputs have a rounded copy, and one buffer less leaves more of the cache to the
      // weights.
      if (!shape_.gated) product = units.branch;
      const NarrowRows rounded = own->narrow(in, rows, scratch.narrow);
      if (layer.gate) std::get<NarrowLayer>(*layer.gate).multiply(rounded, rows, units.branch);
      own->multiply(rounded, rows, product);
    } else {
      if (layer.gate)
        kernels_.multiply(in, rows, std::get<PackedMatrix>(*layer.gate), units.branch);
      kernels_.multiply(in, rows, std::get<PackedMatrix>(layer.weights), units.product);
    }
    const Finish inside = layer.gate ? Finish::gate : Finish::relu;
    kernels_.normalize(product, rows, layer.norm, last ? Finish::add : inside,
                       last ? units.trunk : units.branch);
  }

  void sum_parts(int count, Scratch& scratch, Activations& units) const {
    const auto add = [&](std::size_t part, std::size_t input) {
      kernels_.finish(units.trunk[part], padded_, Finish::add, units.branch[input]);
    };
    std::fill(units.branch[0], units.branch[count], 0.F);
    if (caches_windows_) {
      scratch.windows.add_up(kernels_, units.trunk, padded_, units.branch);
    } else if (fixed_) {
      for (int input = 0, part = 0; input < count; ++input) {
        for (; part < scratch.sums.ends()[input]; ++part) add(part, input);
      }
    } else if (scratch.uses.has_weights()) {
      for (int input = 0; input < count; ++input)
        scratch.uses.add_weighted(input, units.trunk, padded_, units.branch[input]);
    } else {
      for (int input = 0; input < count; ++input) {
        for (const std::uint32_t part : scratch.uses[input]) add(part, input);
      }
    }
    std::swap(units.trunk, units.branch);
  }

  const Kernels& kernels_ = best_kernels();
  Packer packer_{kernels_};
  Architecture shape_;
  const EncoderKind& encoder_ = kind_of(shape_.encoder);
  bool caches_windows_ = encoder_.summing(shape_) == Summing::cached_windows;
  int padded_;
  int small_chunk_;
  std::optional<FixedTable> fixed_;
  std::vector<Layer> layers_;
  std::vector<float> head_weights_, head_bias_;
  PackedMatrix head_;
  std::vector<float> mean_, scale_;
};

}  // namespace

std::shared_ptr<const Network> make_dense_network(const Model& model, Precision precision,
                                                  const NarrowProducts& products) {
  return std::make_shared<DenseNetwork>(model, precision, products);
}

}  // namespace crtr::engine
