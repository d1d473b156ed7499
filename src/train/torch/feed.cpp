#include "train/torch/feed.h"

#include <ATen/ops/empty.h>

#include <algorithm>

namespace crtr::torch_backend {
namespace {

std::vector<at::Tensor> tensors_of(const Feed& feed) {
  std::vector all{feed.inputs.rows, feed.inputs.anchors, feed.children.rows, feed.children.anchors};
  std::erase_if(all, [](const at::Tensor& tensor) { return !tensor.defined(); });
  for (const auto& [name, list] : feed.lists) all.push_back(list);
  return all;
}

}  // namespace

Feed::Feed(const Batch& batch, const Network& network)
    : inputs(network.take(batch.inputs)),
      children(network.take(batch.children)),
      parts(batch.parts) {
  const auto add = [&]<class Item>(const std::string& name, const auto& values, Item /*type*/) {
    const at::Tensor list = at::empty({std::ssize(values)}, at::dtype<Item>());
    std::ranges::copy(values, list.data_ptr<Item>());
    lists[name] = send(list, network.device(), inputs.on_device());
  };
  for (const auto& [name, values] : batch.numbers) add(name, values, std::int64_t{});
  for (const auto& [name, values] : batch.reals) add(name, values, float{});
}

bool Feed::has_shape_of(const Feed& other) const {
  const auto sizes = [](const at::Tensor& tensor) { return tensor.sizes(); };
  return inputs.on_device() && inputs.layout == other.inputs.layout && parts == other.parts &&
         std::ranges::equal(tensors_of(*this), tensors_of(other), std::equal_to(), sizes, sizes);
}

void Feed::refill_from(const Feed& other) const {
  const std::vector<at::Tensor> own = tensors_of(*this);
  const std::vector<at::Tensor> given = tensors_of(other);
  for (std::size_t i = 0; i < own.size(); ++i) own[i].copy_(given[i]);
}

}  // namespace crtr::torch_backend
