#pragma once

#include <fmt/format.h>

#include <cstdlib>

#include "networks.h"

namespace crtr {

/// What LibTorch's network gives. It is the truth that the engine is held to.
std::vector<float> torch_outputs(const Model& model, const Observations& inputs);

/// Where ./run arm keeps those, for a machine without LibTorch. Empty if none are kept.
inline std::filesystem::path record_of(const Model& model, const Observations& inputs) {
  const char* folder = std::getenv("CRTR_RECORDS");
  if (folder == nullptr) return {};
  const std::string_view test = testing::UnitTest::GetInstance()->current_test_info()->name();
  std::size_t weights = 0;
  for (const auto& [name, tensor] : model.tensors) weights += tensor.values.size();
  const Architecture& network = model.architecture;
  return std::filesystem::path(folder) /
         fmt::format("{}-{}-{}-{}-{}x{}", test.substr(0, test.find('/')), name_of(network.encoder),
                     weights, network.windows.background, inputs.layout.rows, inputs.layout.cols);
}

}  // namespace crtr
