#include <algorithm>
#include <optional>
#include <variant>

#include "engine/network.h"
#include "engine/packer.h"
#include "model/layer_names.h"

namespace crtr::engine {
namespace {

class DenseNetwork final : public Network {
 public:
  DenseNetwork(const Model& model, Precision precision)
      : shape_(model.architecture), padded_(round_up(shape_.width, kPadding)) {
    const auto values = [&](const std::string& name) -> const std::vector<float>& {
      return model.tensors.at(name).values;
    };
    const auto weight = [&](const std::string& layer) {
      const Tensor& matrix = model.tensors.at(layer + ".weight");
      return [&matrix](std::size_t input, int col) {
        return matrix.values[input * matrix.shape[1] + col];
      };
    };
    const int width = shape_.width;
    const auto hidden = [&](const std::string& name) -> Weights {
      const std::vector<float>& bias = values(name + ".bias");
      if (precision == Precision::int8)
        return packer_.int8_matrix(width, width, weight(name), bias);
      return packer_.matrix(width, width, weight(name), bias);
    };
    const int inputs = static_cast<int>(shape_.stem_inputs());
    if (shape_.encoder == Encoder::pairs) {
      const auto rows = static_cast<int>(model.tensors.at("pairs.weight").shape[0]);
      pairs_ = {packer_.table(rows, inputs, weight("pairs")),
                packer_.vector(std::vector<float>(inputs))};
    }
    for (int index = 0; index <= shape_.depth; ++index) {
      const std::string name = layer_name(index);
      Layer& layer = layers_.emplace_back();
      if (index > 0) {
        layer.weights = hidden(name);
      } else if (shape_.reads_one_hot() && shape_.encoder != Encoder::pairs) {
        layer.weights =
            Table{packer_.table(inputs, width, weight(name)), packer_.vector(values("stem.bias"))};
      } else {
        layer.weights = packer_.matrix(inputs, width, weight(name), values("stem.bias"));
      }
      layer.norm = {width, packer_.vector(values(name + ".norm.weight")),
                    packer_.vector(values(name + ".norm.bias"))};
      if (shape_.gated && index % 2 == 1) layer.gate = hidden(gate_name(index));
    }
    const auto& head = values("head.weight");
    head_ = packer_.matrix(
        width, shape_.outputs, [&](int input, int col) { return head[col * width + input]; },
        values("head.bias"));
    if (!shape_.input.categorical()) {
      mean_ = values("input.mean");
      scale_ = values("input.scale");
    }
  }

  int chunk(const Layout& /*layout*/) const override { return shape_.sums_parts() ? 12 : 48; }

  Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                            Scratch& scratch) const override {
    const bool cached = WindowKeys::suit(shape_);
    if (cached) {
      scratch.windows.look_up(shape_, inputs, first, count, scratch.bags);
    } else if (shape_.reads_one_hot()) {
      scratch.bags.fill(shape_, inputs, first, count);
    }
    const int rows = shape_.reads_one_hot() ? static_cast<int>(scratch.bags.count()) : count;
    // Rows a power of two apart would compete for the same cache sets.
    const std::size_t stride = padded_ + kPadding;
    const std::size_t size = std::max(rows, count) * stride;
    Activations units{{scratch.trunk.at_least(size), stride},
                      {scratch.branch.at_least(size), stride},
                      {scratch.product.at_least(size), stride}};
    read_inputs(inputs, first, rows, scratch, units.product);
    for (int row = 0; row < rows; ++row)
      kernels_.normalize(units.product[row], layers_[0].norm, Finish::relu, units.trunk[row]);
    const int pooled = shape_.first_pooled_layer();
    for (int index = 1; index < pooled; ++index) run_layer(index, rows, scratch, units);
    if (cached) {
      scratch.windows.add_up(kernels_, units.trunk, padded_, units.branch);
      std::swap(units.trunk, units.branch);
    } else if (shape_.sums_parts()) {
      sum_windows(scratch.bags, count, units);
    }
    for (int index = pooled; index <= shape_.depth; ++index)
      run_layer(index, count, scratch, units);
    const std::size_t outputs = head_.cols;
    const Rows<float> out{scratch.outputs.at_least(count * outputs), outputs};
    kernels_.multiply(units.trunk, count, head_, out);
    return out;
  }

 private:
  struct Table {
    Rows<const float> rows;
    const float* bias = nullptr;
  };
  using Weights = std::variant<PackedMatrix, Int8Matrix, Table>;

  struct Layer {
    Weights weights;
    LayerNorm norm;
    std::optional<Weights> gate;
  };

  struct Activations {
    Rows<float> trunk, branch, product;
  };

  void run_layer(int index, int rows, Scratch& scratch, const Activations& units) const {
    const Layer& layer = layers_[index];
    const bool last = ends_block(index);
    multiply(layer.weights, last ? units.branch : units.trunk, rows, scratch, units.product);
    for (int row = 0; row < rows; ++row) {
      kernels_.normalize(units.product[row], layer.norm, last ? Finish::add : Finish::relu,
                         last ? units.trunk[row] : units.branch[row]);
    }
    if (!layer.gate) return;
    multiply(*layer.gate, units.trunk, rows, scratch, units.product);
    for (int row = 0; row < rows; ++row)
      kernels_.finish(units.product[row], padded_, Finish::gate, units.branch[row]);
  }

  void sum_windows(const Bags& bags, int count, Activations& units) const {
    std::fill(units.branch[0], units.branch[count], 0.F);
    for (std::size_t bag = 0; bag < bags.count(); ++bag) {
      kernels_.finish(units.trunk[bag], padded_, Finish::add, units.branch[bags.owner(bag)]);
    }
    std::swap(units.trunk, units.branch);
  }

  void sum_bags(const Bags& bags, const Table& table, Rows<float> out) const {
    for (std::size_t bag = 0; bag < bags.count(); ++bag) {
      kernels_.sum_rows(table.rows, bags[bag].data(), static_cast<int>(bags[bag].size()),
                        static_cast<int>(table.rows.stride), table.bias, out[bag]);
    }
  }

  void read_inputs(const Observations& inputs, std::size_t first, int count, Scratch& scratch,
                   Rows<float> out) const {
    if (const auto* table = std::get_if<Table>(&layers_[0].weights))
      return sum_bags(scratch.bags, *table, out);
    const bool paired = shape_.encoder == Encoder::pairs;
    const std::size_t size = paired ? pairs_.rows.stride : shape_.input.size() * shape_.planes();
    float* features = scratch.features.at_least(count * size);
    if (paired) {
      sum_bags(scratch.bags, pairs_, {features, size});
    } else if (shape_.input.categorical()) {
      std::copy_n(&inputs.cells[first * size], count * size, features);
    } else {
      for (std::size_t i = 0; i < count * size; ++i) {
        features[i] =
            (inputs.values[first * size + i] - mean_[i % mean_.size()]) * scale_[i % mean_.size()];
      }
    }
    kernels_.multiply({features, size}, count, std::get<PackedMatrix>(layers_[0].weights), out);
  }

  void multiply(const Weights& weights, Rows<const float> in, int count, Scratch& scratch,
                Rows<float> out) const {
    const auto* matrix = std::get_if<Int8Matrix>(&weights);
    if (matrix == nullptr)
      return kernels_.multiply(in, count, std::get<PackedMatrix>(weights), out);
    const std::size_t stride = matrix->inputs;
    const Rows<std::uint8_t> bytes{scratch.bytes.at_least(count * stride), stride};
    Quantization* quantization = scratch.quantization.at_least(count);
    for (int row = 0; row < count; ++row)
      quantization[row] = kernels_.quantize(in[row], padded_, bytes[row]);
    kernels_.multiply_int8(bytes, quantization, count, *matrix, out);
  }

  const Kernels& kernels_ = best_kernels();
  Packer packer_{kernels_};
  Architecture shape_;
  int padded_;
  Table pairs_;
  std::vector<Layer> layers_;
  PackedMatrix head_;
  std::vector<float> mean_, scale_;
};

}  // namespace

std::shared_ptr<const Network> make_dense_network(const Model& model, Precision precision) {
  return std::make_shared<DenseNetwork>(model, precision);
}

}  // namespace crtr::engine
