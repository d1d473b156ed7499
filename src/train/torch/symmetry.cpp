#include "train/torch/symmetry.h"

#include <ATen/ops/empty.h>

#include <array>
#include <functional>

namespace crtr::torch_backend {
namespace {

constexpr int kImages = 8;
using Offset = std::array<int, 2>;

Offset image_of(Offset offset, int image) {
  if ((image & 4) != 0) std::swap(offset[0], offset[1]);
  return {(image & 2) != 0 ? -offset[0] : offset[0], (image & 1) != 0 ? -offset[1] : offset[1]};
}

/// The composition of `first` and then `second`.
int compose(int first, int second) {
  constexpr Offset kProbe{1, 2};  // Its eight images all differ.
  int both = 0;
  while (image_of(kProbe, both) != image_of(image_of(kProbe, first), second)) ++both;
  return both;
}

at::Tensor source_table(std::int64_t inputs,
                        const std::function<int(int input, int image)>& source) {
  at::Tensor table = at::empty({inputs * kImages}, at::kLong);
  auto* entry = table.data_ptr<std::int64_t>();
  for (int input = 0; input < inputs; ++input) {
    for (int image = 0; image < kImages; ++image) *entry++ = source(input, image);
  }
  return table;
}

/// Only the head is stored output first.
at::Tensor input_first(const std::string& name, const at::Tensor& tensor) {
  return name == "head.weight" ? tensor.t() : tensor;
}

}  // namespace

Symmetry::Symmetry(const Architecture& network, at::Device device) {
  const int radius = network.windows.radius;
  const int side = network.windows.side();
  const int kinds = network.input.categories;
  stem_sources_ = source_table(network.stem_inputs(), [&](int input, int image) {
                    const int place = input / kinds;
                    const auto [down, across] =
                        image_of({place / side - radius, place % side - radius}, image);
                    return ((down + radius) * side + across + radius) * kinds + input % kinds;
                  }).to(device);
  // Group g sees the board transformed by g, so to it, group h is what h g^-1 is to the first.
  const int group = network.width / kImages;
  unit_sources_ = source_table(network.width, [&](int unit, int image) {
                    int relative = 0;
                    while (compose(image, relative) != unit / group) ++relative;
                    return relative * group + unit % group;
                  }).to(device);
}

at::Tensor Symmetry::free_part(const std::string& name, const at::Tensor& whole) {
  const at::Tensor matrix = input_first(name, whole);
  return matrix.narrow(-1, 0, matrix.size(-1) / kImages).clone(at::MemoryFormat::Contiguous);
}

at::Tensor Symmetry::whole(const std::string& name, const at::Tensor& free) const {
  if (free.dim() == 1) return free.repeat({kImages});
  const at::Tensor& sources = name == "stem.weight" ? stem_sources_ : unit_sources_;
  return input_first(name, free.index_select(0, sources).view({free.size(0), -1}));
}

}  // namespace crtr::torch_backend
