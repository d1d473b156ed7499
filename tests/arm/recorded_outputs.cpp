// LibTorch's outputs, as the same tests recorded them on the machine that runs the emulator.
#include <fstream>

#include "reference.h"

namespace crtr {

/// The real one would bring in every search, of which these tests use none.
void SearchSettings::check() const {}

std::vector<float> torch_outputs(const Model& /*model*/, const Observations& /*inputs*/) {
  std::ifstream file(next_record());
  std::vector<float> outputs;
  for (float value = 0; file >> value;) outputs.push_back(value);
  if (outputs.empty()) throw Error("LibTorch's outputs were not recorded");
  return outputs;
}

}  // namespace crtr
