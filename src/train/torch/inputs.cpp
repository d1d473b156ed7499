#include "train/torch/inputs.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/triu_indices.h>

#include <algorithm>

#include "encoders/table.h"

namespace crtr::torch_backend {
namespace {

/// Up to this, a GPU multiplies by a one-hot matrix faster than it picks and sorts rows.
constexpr std::int64_t kMostOneHotInputs = 4096;

/// For each bag, one row of the table from each run of rows, in the order of Bags.
struct Picks {
  at::Tensor rows;
  at::Tensor present;  ///< Which of them count, if not all do.
};

at::Tensor count_to(std::int64_t end, const at::Tensor& like) {
  return at::arange(end, like.options());
}

Picks cell_picks(const at::Tensor& cells, std::int64_t kinds) {
  return {cells.add(count_to(cells.size(1), cells), kinds)};
}

Picks dense_picks(const at::Tensor& cells, const Inputs& /*inputs*/, const Architecture& network) {
  return cell_picks(cells, network.input.categories);
}

Picks pair_picks(const at::Tensor& cells, const Inputs& /*inputs*/, const Architecture& network) {
  const std::int64_t kinds = network.input.categories;
  const at::Tensor pairs = at::triu_indices(cells.size(1), cells.size(1), 1, cells.options());
  return cell_picks(cells.index_select(1, pairs[1]).add_(cells.index_select(1, pairs[0]), kinds),
                    kinds * kinds);
}

Picks window_picks(const at::Tensor& cells, const Inputs& inputs, const Architecture& network) {
  const Layout& board = inputs.layout;
  const at::Tensor& anchors = inputs.anchors;
  constexpr int kOutside = -1;
  const std::int64_t radius = network.windows.radius;
  const std::int64_t side = network.windows.side();
  const at::Tensor framed = at::constant_pad_nd(cells.view({cells.size(0), board.rows, board.cols}),
                                                {radius, radius, radius, radius}, kOutside);
  const std::int64_t stride = framed.size(2);
  const at::Tensor places = anchors.remainder(cells.size(1));
  const at::Tensor corners =
      places.add(places.floor_divide(board.cols), 2 * radius)
          .add_(anchors.floor_divide(cells.size(1)), framed.size(1) * stride);
  const at::Tensor line = count_to(side, cells);
  const at::Tensor kinds =
      framed.take(corners.unsqueeze(1).add(line.add(line.unsqueeze(1), stride).flatten()));
  Picks picks = cell_picks(kinds.clamp_min(0), network.input.categories);
  picks.present = kinds.ne(kOutside).logical_and_(kinds.ne(network.windows.background));
  if (network.takes_any_size()) return picks;
  const at::Tensor where = places.add(side * side * network.input.categories).unsqueeze(1);
  return {at::cat({picks.rows, where}, 1), at::cat({picks.present, where.ge(0)}, 1)};
}

/// The encoders that can make their bags on the device. Any other's are made here and sent.
const std::map<Encoder, decltype(&dense_picks)> kDevicePicks{
    {Encoder::dense, dense_picks}, {Encoder::pairs, pair_picks}, {Encoder::window, window_picks}};

}  // namespace

bool can_send_cells(const Architecture& network) {
  return is_convolutional(network) || kDevicePicks.contains(network.encoder);
}

at::Tensor send(const at::Tensor& tensor, at::Device device, bool ahead) {
  if (!ahead || device.is_cpu() || tensor.numel() == 0) return tensor.to(device);
  return tensor.pin_memory().to(device, tensor.scalar_type(), true);
}

at::Tensor input_rows(const Observations& inputs, int planes) {
  const auto rows = static_cast<std::int64_t>(inputs.count() / planes);
  const auto size = static_cast<std::int64_t>(inputs.layout.size() * planes);
  at::Tensor tensor = at::empty({rows, size}, inputs.layout.categorical() ? at::kInt : at::kFloat);
  if (inputs.layout.categorical()) {
    std::ranges::copy(inputs.cells, tensor.data_ptr<int>());
  } else {
    std::ranges::copy(inputs.values, tensor.data_ptr<float>());
  }
  return tensor;
}

Inputs send_cells(const Observations& observations, const Architecture& network,
                  at::Device device) {
  Inputs inputs{.layout = network.takes_any_size() ? observations.layout : network.input,
                .rows = send(input_rows(observations, network.planes()), device, true)};
  if (!network.sums_parts()) return inputs;
  // Found here, since their number would have to come back from the device.
  std::vector<std::uint32_t> places;
  kind_of(network.encoder).find_parts(network, observations.cells, places);
  const at::Tensor anchors = at::empty({std::ssize(places)}, at::kLong);
  std::ranges::copy(places, anchors.data_ptr<std::int64_t>());
  inputs.anchors = send(anchors, device, true);
  return inputs;
}

at::Tensor expand_and_sum(const Inputs& inputs, const Architecture& network,
                          const at::Tensor& table, at::ScalarType product_type) {
  const at::Tensor cells = inputs.rows.to(at::kLong);
  const auto [rows, present] = kDevicePicks.at(network.encoder)(cells, inputs, network);
  if (table.size(0) <= kMostOneHotInputs) {
    const at::Tensor one_hot = rows.new_zeros({rows.size(0), table.size(0)}, product_type);
    present.defined() ? one_hot.scatter_(1, rows, present.to(product_type))
                      : one_hot.scatter_(1, rows, 1);
    return one_hot.mm(table.to(product_type)).to(at::kFloat);
  }
  const auto weights =
      present.defined() ? std::optional(present.flatten().to(at::kFloat)) : std::nullopt;
  return std::get<0>(at::embedding_bag(table, rows.flatten(),
                                       count_to(rows.size(0), rows).mul_(rows.size(1)), false, 0,
                                       false, weights));
}

}  // namespace crtr::torch_backend
