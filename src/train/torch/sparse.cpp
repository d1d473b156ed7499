#include "train/torch/sparse.h"

#include <ATen/Parallel.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

#include "encoders/table.h"
#include "train/torch/fused/kernels.h"
#include "train/torch/fused/layer.h"

namespace crtr::torch_backend {
namespace {

/// Cache blocking: where every bag has one pick in each run of a table's rows, a large table is
/// read in slices of whole runs.
struct Slices {
  Slices(const Bags& all, std::int64_t table_rows, std::int64_t width)
      : bags(all), picks(table_rows / static_cast<std::int64_t>(bags.run())) {
    constexpr std::int64_t kSliceValues = 1 << 17;
    step =
        std::max<std::int64_t>(1, kSliceValues / (width * static_cast<std::int64_t>(bags.run())));
  }

  engine::PickRuns of(std::int64_t first_bag, std::int64_t end_bag, std::int64_t first,
                      std::int64_t end) const {
    return {{bags[first_bag].data() + first, static_cast<std::size_t>(picks)},
            static_cast<int>(end_bag - first_bag),
            static_cast<int>(std::min(step, end - first))};
  }

  const Bags& bags;
  std::int64_t picks;
  std::int64_t step;
};

struct KeptBags : torch::CustomClassHolder {
  std::shared_ptr<const Bags> bags;
  std::int64_t table_rows = 0;
};

/// `embedding_bag` on our own kernels, since LibTorch's gradient sorts the picks.
class SumOfRows : public torch::autograd::Function<SumOfRows> {
 public:
  static at::Tensor forward(torch::autograd::AutogradContext* context,
                            const std::shared_ptr<const Bags>& shared, const at::Tensor& table) {
    auto kept = c10::make_intrusive<KeptBags>();
    kept->bags = shared;
    kept->table_rows = table.size(0);
    context->saved_data["bags"] = c10::IValue::make_capsule(std::move(kept));
    const Bags& bags = *shared;
    const int width = static_cast<int>(table.size(1));
    at::Tensor sums = table.new_zeros({static_cast<std::int64_t>(bags.count()), width});
    const auto gather = engine::best_training_kernels().gather_rows;
    const auto weights = rows_of(table);
    const auto out = rows_of(sums);
    at::parallel_for(0, sums.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
      if (bags.has_weights()) {
        for (std::int64_t bag = begin; bag < end; ++bag)
          bags.add_weighted(bag, weights, width, out[bag]);
        return;
      }
      if (bags.run() == 0) {
        for (std::int64_t bag = begin; bag < end; ++bag)
          gather(weights, {{bags[bag].data()}, 1, static_cast<int>(bags[bag].size())}, width,
                 out.from(bag));
        return;
      }
      const Slices slices(bags, table.size(0), width);
      for (std::int64_t first = 0; first < slices.picks; first += slices.step)
        gather(weights, slices.of(begin, end, first, slices.picks), width, out.from(begin));
    });
    return sums;
  }

  /// A thread owns whole rows of the table, so the order of each sum is fixed.
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& outputs) {
    const auto kept =
        c10::static_intrusive_pointer_cast<KeptBags>(context->saved_data["bags"].toCapsule());
    const Bags& bags = *kept->bags;
    const at::Tensor gradient = outputs[0].contiguous();
    const int width = static_cast<int>(gradient.size(1));
    at::Tensor table = gradient.new_empty({kept->table_rows, width});
    const auto scatter = engine::best_training_kernels().scatter_rows;
    const auto gradients = rows_of(gradient);
    const auto out = rows_of(table);
    if (bags.has_weights()) {
      table.zero_();
      for (std::size_t bag = 0; bag < bags.count(); ++bag) {
        const float* weight = bags.weights(bag);
        for (const std::uint32_t pick : bags[bag])
          Bags::add_times(gradients[bag], *weight++, width, out[pick]);
      }
      return {at::Tensor(), table};
    }
    if (bags.run() == 0 || bags.count() == 0) {
      at::parallel_for(0, table.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
        std::fill(out[begin], out[end], 0.F);
        const bool whole = end - begin == table.size(0);
        for (std::size_t bag = 0; bag < bags.count(); ++bag) {
          std::span own = bags[bag];
          if (!whole)
            own = {std::ranges::lower_bound(own, begin), std::ranges::lower_bound(own, end)};
          scatter(out, {{own.data()}, 1, static_cast<int>(own.size())}, width, gradients.from(bag));
        }
      });
      return {at::Tensor(), table};
    }
    const Slices slices(bags, table.size(0), width);
    at::parallel_for(0, slices.picks, 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t first = begin; first < end; first += slices.step) {
        const engine::PickRuns runs = slices.of(0, gradient.size(0), first, end);
        std::fill(out[first * bags.run()], out[(first + runs.count) * bags.run()], 0.F);
        scatter(out, runs, width, gradients);
      }
    });
    return {at::Tensor(), table};
  }
};

}  // namespace

BagsOf::BagsOf(const Architecture& network, const Observations& inputs) {
  if (network.reads_one_hot() && !is_convolutional(network))
    kind_of(network.encoder).fill_batch(network, inputs, *of_parts, *of_inputs);
}

at::Tensor sum_of_rows(const std::shared_ptr<const Bags>& bags, const at::Tensor& table) {
  if (table.is_cpu() && table.size(1) % engine::kPadding == 0)
    return SumOfRows::apply(bags, table.contiguous());
  const at::Tensor starts = at::empty({static_cast<std::int64_t>(bags->count())}, at::kInt);
  int* start = starts.data_ptr<int>();
  int total = 0;
  for (std::size_t bag = 0; bag < bags->count(); ++bag)
    start[bag] = std::exchange(total, total + static_cast<int>((*bags)[bag].size()));
  const at::Tensor picks = at::empty({total}, at::kInt);
  for (std::size_t bag = 0; bag < bags->count(); ++bag)
    std::ranges::copy((*bags)[bag], picks.data_ptr<int>() + start[bag]);
  std::optional<at::Tensor> weights;
  if (bags->has_weights()) {
    weights = at::empty({total}, at::kFloat);
    std::copy_n(bags->weights(0), total, weights->data_ptr<float>());
    weights = weights->to(table.options());
  }
  return std::get<0>(at::embedding_bag(table, picks.to(table.device()), starts.to(table.device()),
                                       false, 0, false, weights));
}

at::Tensor one_hot(const at::Tensor& cells, int categories) {
  auto shape = cells.sizes().vec();
  shape.push_back(categories);
  return cells.new_zeros(shape, at::kFloat).scatter_(-1, cells.to(at::kLong).unsqueeze(-1), 1);
}

}  // namespace crtr::torch_backend
