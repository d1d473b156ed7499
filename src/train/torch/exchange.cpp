#include "train/torch/exchange.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>

#include <cstring>

namespace crtr::torch_backend {

at::Tensor gather_rows(const Peers& peers, const std::vector<at::Tensor>& parts) {
  const at::Tensor own = at::cat(parts);
  const at::Tensor sent = own.detach().cpu().contiguous();
  std::vector<at::Tensor> by_rank;
  for (const std::string& bytes :
       peers.gather({static_cast<const char*>(sent.data_ptr()), sent.nbytes()})) {
    const at::Tensor received = sent.new_empty(sent.sizes());
    std::memcpy(received.data_ptr(), bytes.data(), received.nbytes());
    by_rank.push_back(received.to(own.device()));
  }
  by_rank[peers.rank()] = own;
  std::vector<at::Tensor> rows;
  std::int64_t first = 0;
  for (const at::Tensor& part : parts) {
    for (const at::Tensor& all : by_rank) rows.push_back(all.narrow(0, first, part.size(0)));
    first += part.size(0);
  }
  at::Tensor gathered = at::cat(rows);
  if (!gathered.requires_grad()) return gathered;
  gathered.register_hook([&peers](const at::Tensor& gradient) {
    at::Tensor sum = gradient.clone();
    sum_over_peers(peers, {sum});
    return sum;
  });
  return gathered;
}

void sum_over_peers(const Peers& peers, const std::vector<at::Tensor>& tensors) {
  const at::NoGradGuard no_gradients;
  std::vector<at::Tensor> flat;
  flat.reserve(tensors.size());
  for (const at::Tensor& tensor : tensors) flat.push_back(tensor.reshape({-1}));
  const at::Tensor on_host = at::cat(flat).cpu();
  peers.sum({on_host.data_ptr<float>(), static_cast<std::size_t>(on_host.numel())});
  const at::Tensor sums = on_host.to(tensors[0].device());
  std::int64_t first = 0;
  for (const at::Tensor& tensor : tensors) {
    tensor.copy_(sums.narrow(0, first, tensor.numel()).view(tensor.sizes()));
    first += tensor.numel();
  }
}

}  // namespace crtr::torch_backend
