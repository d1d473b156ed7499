#include <ATen/ops/mm.h>
#include <ATen/ops/randn.h>

#include "core/stopwatch.h"
#include "rates.h"

namespace crtr::benchmarks {

double matrix_rate(int rows, int width) {
  constexpr int kLayers = 8;  // As long as a step, so that both meet the same interruptions.
  const at::Tensor inputs = at::randn({rows, width});
  const at::Tensor weights = at::randn({width, width});
  at::Tensor outputs = inputs.mm(weights);
  at::Tensor gradient = inputs.t().mm(outputs);
  const Stopwatch clock;
  for (int layer = 0; layer < kLayers; ++layer) {
    at::mm_out(outputs, inputs, weights.t());
    at::mm_out(outputs, inputs, weights);
    at::mm_out(gradient, inputs.t(), outputs);
  }
  return kLayers * 3 * 2.0 * rows * width * width / clock.seconds();
}

}  // namespace crtr::benchmarks
