#include "train/torch/moves.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>

#include <algorithm>

#include "engine/move_network.h"
#include "model/layer_names.h"

namespace crtr::torch_backend {

MovesTrunk::MovesTrunk(const Architecture& network, const Tensors& tensors,
                       const std::string& prefix)
    : network_(network), inputs_(engine::pack_move_inputs(network, tensors, packer_, prefix)) {}

at::Tensor MovesTrunk::forward(const Observations& rows,
                               const std::map<std::string, at::Tensor>& weights) const {
  constexpr float kNeverWins = -1e9;
  const std::int64_t states = std::ssize(rows.ends);
  const std::int64_t count = rows.ends.back();
  const std::int64_t stride = network_.stem_inputs() + engine::kPadding;
  std::int64_t most = 0;
  for (std::int64_t state = 0, first = 0; state < states; first = rows.ends[state++])
    most = std::max(most, rows.ends[state] - first);

  const at::Tensor shown = at::empty({count, stride}, at::kFloat);
  const at::Tensor numbers = at::empty({2, count}, at::kLong);
  const at::Tensor shares = at::empty({states, 1}, at::kFloat);
  auto* number = numbers.data_ptr<std::int64_t>();
  for (std::int64_t state = 0, first = 0; state < states; first = rows.ends[state++]) {
    const int siblings = static_cast<int>(rows.ends[state] - first);
    engine::best_kernels().show_moves(
        inputs_, &rows.values[first * inputs_.cols], siblings,
        {shown.data_ptr<float>() + first * stride, static_cast<std::size_t>(stride)});
    shares.data_ptr<float>()[state] = 1 / static_cast<float>(siblings);
    for (int each = 0; each < siblings; ++each) {
      number[first + each] = state;
      number[count + first + each] = state * most + each;
    }
  }

  const at::Tensor& head = weights.at("head.weight");
  const at::Tensor owners = numbers[0].to(head.device());
  const auto layer = [&](const at::Tensor& in, const std::string& name) {
    return at::addmm(weights.at(name + ".bias"), in, weights.at(name + ".weight"));
  };
  at::Tensor hidden =
      layer(shown.narrow(1, 0, network_.stem_inputs()).to(head.device()), "stem").relu_();
  const at::Tensor means = hidden.new_zeros({states, network_.width})
                               .index_add_(0, owners, hidden)
                               .mul(shares.to(head.device()));
  hidden = layer(hidden, hidden_name(0))
               .add_(means.mm(weights.at("siblings.weight")).index_select(0, owners))
               .relu_();
  for (int more = 1; more < network_.depth; ++more)
    hidden = layer(hidden, hidden_name(more)).relu_();
  const auto by_state = [&](const at::Tensor& values) {
    return values.new_full({states * most}, kNeverWins)
        .scatter(0, numbers[1].to(head.device()), values)
        .view({states, most});
  };
  const at::Tensor outputs = head.mm(hidden.t());
  if (network_.outputs == 1) return by_state(outputs[0]);
  const at::Tensor shared = outputs.new_zeros({states}).index_add_(0, owners, outputs[2]);
  return at::stack(
      {by_state(outputs[0]), by_state(outputs[1].add(shared.index_select(0, owners)))});
}

}  // namespace crtr::torch_backend
