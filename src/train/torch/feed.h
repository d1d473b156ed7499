#pragma once

#include "train/batch.h"
#include "train/torch/network.h"

namespace crtr::torch_backend {

/// A Batch as an objective reads it, with its lists on the network's device.
struct Feed {
  Feed(const Batch& batch, const Network& network);

  /// The batch's numbers or reals of that name.
  const at::Tensor& operator[](const std::string& name) const { return lists.at(name); }

  /// Whether both are all on the device, and differ only in their tensors' values.
  bool has_shape_of(const Feed& other) const;
  /// Overwrites those values.
  void refill_from(const Feed& other) const;

  Inputs inputs, children;
  ByName<Rows> parts;
  ByName<at::Tensor> lists;
};

}  // namespace crtr::torch_backend
