#include "train/torch/one_hot.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include "engine/kernels.h"

namespace crtr::torch_backend {
namespace {

/// Gradient rows that stay in cache while every cell adds them up.
constexpr std::int64_t kRowsAtOnce = 128;

engine::Rows<float> rows_of(const at::Tensor& matrix) {
  return {matrix.data_ptr<float>(), static_cast<std::size_t>(matrix.size(1))};
}

class SumOfRows : public torch::autograd::Function<SumOfRows> {
 public:
  static at::Tensor forward(torch::autograd::AutogradContext* context, const at::Tensor& cells,
                            const at::Tensor& table, std::int64_t categories) {
    context->save_for_backward({cells});
    context->saved_data["categories"] = categories;
    const int count = static_cast<int>(cells.size(1));
    const int width = static_cast<int>(table.size(1));
    at::Tensor sums = table.new_zeros({cells.size(0), width});
    const engine::Kernels& kernels = engine::best_kernels();
    const int* all_cells = cells.data_ptr<int>();
    const auto weights = rows_of(table);
    const auto out = rows_of(sums);
    at::parallel_for(0, cells.size(0), 1, [&](std::int64_t begin, std::int64_t end) {
      std::vector<std::uint32_t> picks(count);
      for (std::int64_t row = begin; row < end; ++row) {
        for (int i = 0; i < count; ++i) picks[i] = i * categories + all_cells[row * count + i];
        kernels.sum_rows(weights, picks.data(), count, width, out[row], out[row]);
      }
    });
    return sums;
  }

  /// A table row's gradient is the sum over the inputs that picked it. Threads own whole cells, so
  /// the order of each sum is fixed.
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                 const torch::autograd::variable_list& outputs) {
    const at::Tensor cells = context->get_saved_variables()[0];
    const at::Tensor gradient = outputs[0].contiguous();
    const std::int64_t categories = context->saved_data["categories"].toInt();
    const std::int64_t batch = cells.size(0);
    const std::int64_t count = cells.size(1);
    const int width = static_cast<int>(gradient.size(1));
    at::Tensor table = gradient.new_zeros({count * categories, width});
    const engine::Kernels& kernels = engine::best_kernels();
    const int* all_cells = cells.data_ptr<int>();
    const auto gradients = rows_of(gradient);
    const auto out = rows_of(table);
    at::parallel_for(0, count, 1, [&](std::int64_t begin, std::int64_t end) {
      std::vector<std::vector<std::uint32_t>> pickers(categories);
      for (std::int64_t first = 0; first < batch; first += kRowsAtOnce) {
        for (std::int64_t cell = begin; cell < end; ++cell) {
          for (std::int64_t row = first; row < std::min(first + kRowsAtOnce, batch); ++row) {
            pickers[all_cells[row * count + cell]].push_back(row);
          }
          for (std::int64_t category = 0; category < categories; ++category) {
            std::vector<std::uint32_t>& rows = pickers[category];
            float* sum = out[cell * categories + category];
            if (!rows.empty())
              kernels.sum_rows(gradients, rows.data(), static_cast<int>(rows.size()), width, sum,
                               sum);
            rows.clear();
          }
        }
      }
    });
    return {at::Tensor(), table, at::Tensor()};
  }
};

}  // namespace

at::Tensor one_hot(const at::Tensor& cells, int categories) {
  auto shape = cells.sizes().vec();
  shape.push_back(categories);
  return cells.new_zeros(shape, at::kFloat).scatter_(-1, cells.to(at::kLong).unsqueeze(-1), 1);
}

at::Tensor one_hot_product(const at::Tensor& cells, const at::Tensor& table, int categories) {
  if (table.is_cpu() && table.size(1) % engine::kPadding == 0) {
    return SumOfRows::apply(cells, table, static_cast<std::int64_t>(categories));
  }
  return one_hot(cells, categories).flatten(1).mm(table);
}

}  // namespace crtr::torch_backend
