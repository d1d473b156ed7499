#include "train/torch/fused/layer.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>
#include <optional>

#include "core/watch.h"
#include "encoders/table.h"
#include "engine/memory.h"
#include "train/torch/fused/kernels.h"

namespace crtr::torch_backend {
namespace {

using engine::Finish;
using engine::PackedMatrix;
using Optional = std::optional<at::Tensor>;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr int kWidestFused = 256;
constexpr int kChunkRows = 96;

float* values_of(const at::Tensor& vector) {
  return vector.defined() ? vector.data_ptr<float>() : nullptr;
}

/// A matrix packed in panels for the kernels, if there is one.
struct Panels {
  explicit Panels(const at::Tensor& weights, const at::Tensor& bias = {}) {
    if (!weights.defined()) return;
    const at::Tensor plain = weights.contiguous();
    memory = plain.new_empty(plain.sizes());
    matrix = engine::best_training_kernels().pack(rows_of(plain), static_cast<int>(plain.size(0)),
                                                  static_cast<int>(plain.size(1)),
                                                  values_of(memory), nullptr);
    matrix.bias = values_of(bias);
  }
  explicit operator bool() const { return memory.defined(); }

  at::Tensor memory;
  PackedMatrix matrix;
};

/// Each thread takes one run of rows, so the order of every sum depends only on their number.
struct Shares {
  explicit Shares(std::int64_t all_rows)
      : rows(all_rows),
        count(std::clamp<std::int64_t>(rows / kChunkRows, 1, at::get_num_threads())) {}

  /// Calls `visit(share, first_row, rows)`.
  template <class Visit>
  void for_each_chunk(const Visit& visit) const {
    at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t share = begin; share < end; ++share) {
        const std::int64_t last = rows * (share + 1) / count;
        for (std::int64_t first = rows * share / count; first < last; first += kChunkRows)
          visit(share, first, static_cast<int>(std::min<std::int64_t>(kChunkRows, last - first)));
      }
    });
  }

  std::int64_t rows, count;
};

/// A weight's gradient, as each share's part of it.
struct Gradient {
  Gradient(const at::Tensor& weight, const Shares& shares) {
    for (std::int64_t share = 0; share < shares.count; ++share)
      parts.push_back(weight.defined() ? weight.new_zeros(weight.sizes()) : at::Tensor());
  }

  at::Tensor total() const {
    for (std::size_t share = 1; share < parts.size() && parts[0].defined(); ++share)
      parts[0].add_(parts[share]);
    return parts[0];
  }

  std::vector<at::Tensor> parts;
};

/// The tensors that the forward pass saves for the backward one.
struct Pass {
  at::Tensor inputs;
  LayerWeights weights;
  at::Tensor unit, scales, other;

  int width() const { return static_cast<int>(weights.bias.size(0)); }

  engine::NormRows norm_rows(std::int64_t first, int rows) const {
    const Finish inside = weights.gate_matrix.defined() ? Finish::gate : Finish::add;
    return {{width(), values_of(weights.gain), values_of(weights.shift)},
            other.defined() ? inside : Finish::relu,
            rows,
            rows_of(unit).from(first),
            values_of(scales) + first,
            rows_of(other).from(first)};
  }
};

class FusedLayer : public torch::autograd::Function<FusedLayer> {
 public:
  static at::Tensor forward(AutogradContext* context, const at::Tensor& inputs,
                            const Optional& matrix, const at::Tensor& bias, const Optional& gain,
                            const Optional& shift, const Optional& gate_matrix,
                            const Optional& gate_bias, const Optional& residual) {
    const at::Tensor none;
    Pass pass{inputs.contiguous(),
              {matrix.value_or(none), bias, gain.value_or(none), shift.value_or(none),
               gate_matrix.value_or(none), gate_bias.value_or(none)}};
    const LayerWeights& own = pass.weights;
    const auto new_rows = [&] { return inputs.new_empty({inputs.size(0), pass.width()}); };
    at::Tensor out = new_rows();
    const Panels main(own.matrix, bias);
    const Panels gate(own.gate_matrix, own.gate_bias);
    if (gain) {
      pass.unit = main ? new_rows() : pass.inputs.add(bias);
      pass.scales = inputs.new_empty({inputs.size(0)});
      pass.other = gate ? new_rows() : residual ? residual->contiguous() : none;
    }
    const auto multiply = engine::best_kernels().multiply;
    Shares(inputs.size(0))
        .for_each_chunk([&](std::int64_t /*share*/, std::int64_t first, int rows) {
          const engine::Rows<const float> in = rows_of(pass.inputs).from(first);
          if (main) multiply(in, rows, main.matrix, rows_of(gain ? pass.unit : out).from(first));
          if (gate) multiply(in, rows, gate.matrix, rows_of(pass.other).from(first));
          if (gain)
            engine::best_training_kernels().normalize(pass.norm_rows(first, rows),
                                                      rows_of(out).from(first));
        });
    context->save_for_backward({pass.inputs, own.matrix, bias, own.gain, own.shift, own.gate_matrix,
                                own.gate_bias, pass.unit, pass.scales, pass.other});
    return out;
  }

  static variable_list backward(AutogradContext* context, const variable_list& outputs) {
    check_stop();
    const variable_list saved = context->get_saved_variables();
    const Pass pass{saved[0],
                    {saved[1], saved[2], saved[3], saved[4], saved[5], saved[6]},
                    saved[7],
                    saved[8],
                    saved[9]};
    const LayerWeights& own = pass.weights;
    const at::Tensor slopes = outputs[0].contiguous();
    const Shares shares(slopes.size(0));
    const Gradient gain(own.gain, shares);
    const Gradient shift(own.shift, shares);
    const bool passes_on = context->needs_input_grad(0);
    const at::Tensor to_inputs = passes_on ? slopes.new_empty(pass.inputs.sizes()) : at::Tensor();
    const Product main(own.matrix, own.bias, shares, passes_on);
    const Product gate(own.gate_matrix, own.gate_bias, shares, passes_on);
    const int width = pass.width();
    shares.for_each_chunk([&](std::int64_t share, std::int64_t first, int rows) {
      thread_local engine::Buffer<float> memory;
      const std::size_t stride = width + engine::kPadding;
      const engine::Rows<float> scratch{memory.at_least(3 * stride * kChunkRows), stride};
      const Chunk chunk{rows_of(pass.inputs).from(first), rows_of(to_inputs).from(first), rows,
                        share, scratch[std::size_t{2} * kChunkRows]};
      engine::Rows<const float> to_product = rows_of(slopes).from(first);
      if (own.gain.defined()) {
        const engine::Rows<float> place =
            own.matrix.defined() || !passes_on ? scratch : chunk.to_inputs;
        engine::best_training_kernels().normalize_back(
            pass.norm_rows(first, rows), to_product,
            {place, scratch.from(kChunkRows), values_of(gain.parts[share]),
             values_of(shift.parts[share])});
        to_product = place;
      }
      main.go_back(chunk, to_product, width, false);
      if (own.gate_matrix.defined()) gate.go_back(chunk, scratch.from(kChunkRows), width, true);
    });
    const bool has_residual = pass.other.defined() && !own.gate_matrix.defined();
    return {to_inputs,         main.matrix.total(),
            main.bias.total(), gain.total(),
            shift.total(),     gate.matrix.total(),
            gate.bias.total(), has_residual ? slopes : at::Tensor()};
  }

 private:
  struct Chunk {
    engine::Rows<const float> inputs;
    engine::Rows<float> to_inputs;
    int rows;
    std::int64_t share;
    float* panels;
  };

  /// The backward pass of inputs times a matrix, plus a bias.
  struct Product {
    Product(const at::Tensor& weights, const at::Tensor& offsets, const Shares& shares,
            bool passes_on)
        : matrix(weights, shares),
          bias(offsets, shares),
          transposed(passes_on && weights.defined() ? weights.t() : at::Tensor()) {}

    void go_back(const Chunk& chunk, engine::Rows<const float> slopes, int width, bool adds) const {
      const engine::TrainingKernels& kernels = engine::best_training_kernels();
      const PackedMatrix packed =
          kernels.pack(slopes, chunk.rows, width, chunk.panels, values_of(bias.parts[chunk.share]));
      if (const at::Tensor& own = matrix.parts[chunk.share]; own.defined())
        kernels.add_transposed(chunk.inputs, static_cast<int>(own.size(0)), packed, rows_of(own));
      if (!transposed) return;
      (adds ? kernels.add_product : engine::best_kernels().multiply)(
          slopes, chunk.rows, transposed.matrix, chunk.to_inputs);
    }

    Gradient matrix, bias;
    Panels transposed;
  };
};

Optional if_defined(const at::Tensor& tensor) {
  return tensor.defined() ? Optional(tensor) : std::nullopt;
}

}  // namespace

bool can_fuse(const Architecture& network) {
  return !is_convolutional(network) && network.width <= kWidestFused &&
         network.width % engine::kPadding == 0 &&
         (!kind_of(network.encoder).has_own_table() ||
          network.stem_inputs() % engine::kPadding == 0);
}

at::Tensor fused_layer(const at::Tensor& inputs, const LayerWeights& weights,
                       const at::Tensor& residual) {
  check_stop();
  return FusedLayer::apply(inputs, if_defined(weights.matrix), weights.bias,
                           if_defined(weights.gain), if_defined(weights.shift),
                           if_defined(weights.gate_matrix), if_defined(weights.gate_bias),
                           if_defined(residual));
}

}  // namespace crtr::torch_backend
