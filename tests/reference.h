#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "networks.h"

namespace crtr {

/// What LibTorch's network gives. It is the truth that the engine is held to.
std::vector<float> torch_outputs(const Model& model, const Observations& inputs);

/// Where ./run arm keeps the running test's next outputs, for a machine without LibTorch. Empty if
/// none are kept.
inline std::filesystem::path next_record() {
  const char* folder = std::getenv("CRTR_RECORDS");
  if (folder == nullptr) return {};
  static std::map<std::string, int> calls;
  const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
  return std::filesystem::path(folder) /
         fmt::format("{}-{}", test.substr(0, test.find('/')), calls[test]++);
}

}  // namespace crtr
