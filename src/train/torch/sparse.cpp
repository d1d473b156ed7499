#include "train/torch/sparse.h"

#include <ATen/Parallel.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "engine/kernels.h"

namespace crtr::torch_backend {
namespace {

engine::Rows<float> rows_of(const at::Tensor& matrix) {
  return {matrix.data_ptr<float>(), static_cast<std::size_t>(matrix.size(1))};
}

/// The bags of a list of picks. Bag b spans [starts[b], starts[b + 1]), in increasing order.
struct BagView {
  BagView(const at::Tensor& all_picks, const at::Tensor& all_starts)
      : picks(static_cast<const std::uint32_t*>(all_picks.data_ptr())),
        starts(all_starts.data_ptr<int>()),
        count(all_starts.size(0) - 1) {}

  const std::uint32_t* picks;
  const int* starts;
  std::int64_t count;
};

/// `embedding_bag` on the engine's kernels, since LibTorch's own gradient sorts the picks.
class SumOfRows : public torch::autograd::Function<SumOfRows> {
 public:
  static at::Tensor forward(torch::autograd::AutogradContext* context, const at::Tensor& picks,
                            const at::Tensor& starts, const at::Tensor& table) {
    context->save_for_backward({picks, starts});
    context->saved_data["rows"] = table.size(0);
    const BagView bags(picks, starts);
    const int width = static_cast<int>(table.size(1));
    at::Tensor sums = table.new_zeros({bags.count, width});
    const engine::Kernels& kernels = engine::best_kernels();
    const auto weights = rows_of(table);
    const auto out = rows_of(sums);
    at::parallel_for(0, bags.count, 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t bag = begin; bag < end; ++bag) {
        kernels.sum_rows(weights, bags.picks + bags.starts[bag],
                         bags.starts[bag + 1] - bags.starts[bag], width, out[bag], out[bag]);
      }
    });
    return sums;
  }

  /// Goes through the table in slices that stay in cache. A thread owns whole slices, so the order
  /// of each sum is fixed.
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& outputs) {
    constexpr std::int64_t kSliceValues = 1 << 16;
    const auto saved = context->get_saved_variables();
    const BagView bags(saved[0], saved[1]);
    const at::Tensor gradient = outputs[0].contiguous();
    const std::int64_t rows = context->saved_data["rows"].toInt();
    const int width = static_cast<int>(gradient.size(1));
    at::Tensor table = gradient.new_empty({rows, width});
    const engine::Kernels& kernels = engine::best_kernels();
    const auto gradients = rows_of(gradient);
    const auto out = rows_of(table);
    const std::int64_t slice = std::max<std::int64_t>(1, kSliceValues / width);
    at::parallel_for(0, rows, 1, [&](std::int64_t begin, std::int64_t end) {
      std::vector<const std::uint32_t*> next(bags.count);
      for (std::int64_t bag = 0; bag < bags.count; ++bag) {
        next[bag] = std::lower_bound(bags.picks + bags.starts[bag],
                                     bags.picks + bags.starts[bag + 1], begin);
      }
      for (std::int64_t first = begin; first < end; first += slice) {
        const std::int64_t limit = std::min(first + slice, end);
        std::fill(out[first], out[limit], 0.F);
        for (std::int64_t bag = 0; bag < bags.count; ++bag) {
          const std::uint32_t* past = std::find_if(next[bag], bags.picks + bags.starts[bag + 1],
                                                   [&](std::uint32_t row) { return row >= limit; });
          kernels.add_to_rows(out, next[bag], static_cast<int>(past - next[bag]), width,
                              gradients[bag]);
          next[bag] = past;
        }
      }
    });
    return {at::Tensor(), at::Tensor(), table};
  }
};

}  // namespace

at::Tensor sum_of_rows(const Bags& bags, const at::Tensor& table) {
  const at::Tensor starts = at::empty({static_cast<std::int64_t>(bags.count()) + 1}, at::kInt);
  int* start = starts.data_ptr<int>();
  start[0] = 0;
  for (std::size_t bag = 0; bag < bags.count(); ++bag)
    start[bag + 1] = start[bag] + static_cast<int>(bags[bag].size());
  const at::Tensor picks = at::empty({start[bags.count()]}, at::kInt);
  int* pick = picks.data_ptr<int>();
  for (std::size_t bag = 0; bag < bags.count(); ++bag)
    pick = std::ranges::copy(bags[bag], pick).out;
  if (table.is_cpu() && table.size(1) % engine::kPadding == 0)
    return SumOfRows::apply(picks, starts, table);
  return std::get<0>(at::embedding_bag(table, picks.to(table.device()),
                                       starts.slice(0, 0, -1).to(table.device())));
}

at::Tensor sum_by_owner(const at::Tensor& rows, const Bags& bags, std::size_t owners) {
  const at::Tensor whose = at::empty({rows.size(0)}, at::kLong);
  auto* owner = whose.data_ptr<std::int64_t>();
  for (std::size_t bag = 0; bag < bags.count(); ++bag)
    owner[bag] = static_cast<std::int64_t>(bags.owner(bag));
  return rows.new_zeros({static_cast<std::int64_t>(owners), rows.size(1)})
      .index_add_(0, whose.to(rows.device()), rows);
}

at::Tensor one_hot(const at::Tensor& cells, int categories) {
  auto shape = cells.sizes().vec();
  shape.push_back(categories);
  return cells.new_zeros(shape, at::kFloat).scatter_(-1, cells.to(at::kLong).unsqueeze(-1), 1);
}

}  // namespace crtr::torch_backend
