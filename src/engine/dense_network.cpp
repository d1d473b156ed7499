#include <algorithm>
#include <variant>

#include "core/layer_names.h"
#include "engine/network.h"
#include "engine/packer.h"

namespace crtr::engine {
namespace {

class DenseNetwork final : public Network {
 public:
  DenseNetwork(const Model& model, Precision precision)
      : shape_(model.architecture), padded_(round_up(shape_.width, kPadding)) {
    const auto values = [&](const std::string& name) -> const std::vector<float>& {
      return model.tensors.at(name).values;
    };
    const int width = shape_.width;
    for (int index = 0; index <= shape_.depth; ++index) {
      const std::string name = layer_name(index);
      const auto weight = [&all = values(name + ".weight"), width](std::size_t input, int col) {
        return all[input * width + col];
      };
      const std::vector<float>& bias = values(name + ".bias");
      const int inputs = index == 0 ? static_cast<int>(shape_.stem_inputs()) : width;
      Layer& layer = layers_.emplace_back();
      if (index == 0 && shape_.reads_one_hot()) {
        layer.weights = Table{packer_.table(inputs, width, weight), packer_.vector(bias)};
      } else if (index > 0 && precision == Precision::int8) {
        layer.weights = packer_.int8_matrix(inputs, width, weight, bias);
      } else {
        layer.weights = packer_.matrix(inputs, width, weight, bias);
      }
      layer.norm = {width, packer_.vector(values(name + ".norm.weight")),
                    packer_.vector(values(name + ".norm.bias"))};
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

  int chunk(const Layout& /*layout*/) const override { return 48; }

  Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                            Scratch& scratch) const override {
    // Rows a power of two apart would compete for the same cache sets.
    const std::size_t stride = padded_ + kPadding;
    const Rows<float> trunk{scratch.trunk.at_least(count * stride), stride};
    const Rows<float> branch{scratch.branch.at_least(count * stride), stride};
    const Rows<float> product{scratch.product.at_least(count * stride), stride};
    for (int index = 0; index <= shape_.depth; ++index) {
      const Layer& layer = layers_[index];
      if (index == 0) {
        read_inputs(inputs, first, count, scratch, product);
      } else {
        multiply(layer, ends_block(index) ? branch : trunk, count, scratch, product);
      }
      const Finish finish = ends_block(index) ? Finish::add : Finish::relu;
      const Rows<float> result = index % 2 == 0 ? trunk : branch;
      for (int row = 0; row < count; ++row)
        kernels_.normalize(product[row], layer.norm, finish, result[row]);
    }
    const std::size_t outputs = head_.cols;
    const Rows<float> out{scratch.outputs.at_least(count * outputs), outputs};
    kernels_.multiply(trunk, count, head_, out);
    return out;
  }

 private:
  struct Table {
    Rows<const float> rows;
    const float* bias = nullptr;
  };

  struct Layer {
    std::variant<PackedMatrix, Int8Matrix, Table> weights;
    LayerNorm norm;
  };

  void read_inputs(const Observations& inputs, std::size_t first, int count, Scratch& scratch,
                   Rows<float> out) const {
    const std::size_t size = shape_.input.size() * shape_.planes();
    if (const auto* table = std::get_if<Table>(&layers_[0].weights)) {
      std::uint32_t* picks = scratch.picks.at_least(size);
      for (int row = 0; row < count; ++row) {
        const Cell* cells = &inputs.cells[(first + row) * size];
        for (std::size_t i = 0; i < size; ++i) picks[i] = i * shape_.input.categories + cells[i];
        kernels_.sum_rows(table->rows, picks, static_cast<int>(size), padded_, table->bias,
                          out[row]);
      }
      return;
    }
    float* features = scratch.features.at_least(count * size);
    if (shape_.input.categorical()) {
      std::copy_n(&inputs.cells[first * size], count * size, features);
    } else {
      for (std::size_t i = 0; i < count * size; ++i) {
        features[i] =
            (inputs.values[first * size + i] - mean_[i % mean_.size()]) * scale_[i % mean_.size()];
      }
    }
    kernels_.multiply({features, size}, count, std::get<PackedMatrix>(layers_[0].weights), out);
  }

  void multiply(const Layer& layer, Rows<const float> in, int count, Scratch& scratch,
                Rows<float> out) const {
    const auto* matrix = std::get_if<Int8Matrix>(&layer.weights);
    if (matrix == nullptr)
      return kernels_.multiply(in, count, std::get<PackedMatrix>(layer.weights), out);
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
  std::vector<Layer> layers_;
  PackedMatrix head_;
  std::vector<float> mean_, scale_;
};

}  // namespace

std::shared_ptr<const Network> make_dense_network(const Model& model, Precision precision) {
  return std::make_shared<DenseNetwork>(model, precision);
}

}  // namespace crtr::engine
