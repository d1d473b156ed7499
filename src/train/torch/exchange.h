#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "crtr/peers.h"

// All-gather and all-reduce of tensors among peers. They travel through the host's memory, so any
// MPI will do.
namespace crtr::torch_backend {

/// Each of `parts` with the same part of every peer, in the order of their ranks; and then those
/// joined in turn. Going backward, this peer's rows get the sum of every peer's gradients, so all
/// must go backward through the result. The parts must be alike in all but length.
at::Tensor gather_rows(const Peers& peers, const std::vector<at::Tensor>& parts);

/// Replaces each fp32 tensor by its sum over the peers, in one message.
void sum_over_peers(const Peers& peers, const std::vector<at::Tensor>& tensors);

}  // namespace crtr::torch_backend
