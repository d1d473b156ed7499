#pragma once

#include <ATen/core/Tensor.h>

#include "crtr/model.h"

namespace crtr::torch_backend {

/// What a forward pass reads: observations to be expanded here, or rows already on the device.
struct Inputs {
  const Observations* observations = nullptr;
  Layout layout;
  at::Tensor rows;     ///< One for each network input: int32 cells or real values.
  at::Tensor anchors;  ///< For windows, their cells, counted through all rows.

  bool on_device() const { return rows.defined(); }
  bool empty() const { return on_device() ? rows.size(0) == 0 : observations->count() == 0; }
};

/// With `ahead`, the copy to a GPU does not wait for the work that is queued there.
at::Tensor send(const at::Tensor& tensor, at::Device device, bool ahead);

at::Tensor input_rows(const Observations& inputs, int planes);
bool can_send_cells(const Architecture& network);
Inputs send_cells(const Observations& observations, const Architecture& network, at::Device device);

/// An encoder's one-hot inputs times its `table`, made on the device.
at::Tensor expand_and_sum(const Inputs& inputs, const Architecture& network,
                          const at::Tensor& table, at::ScalarType product_type);

}  // namespace crtr::torch_backend
