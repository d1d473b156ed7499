#include "solve/device_advice.h"

#include <fmt/format.h>

#include "encoders/table.h"
#include "search/frontier/frontier_search.h"
#include "search/solve.h"

namespace crtr {

std::string why_gpu_is_slower(const Architecture& network, const SearchSettings& settings,
                              std::size_t instances) {
  // A core does this many in about the time that it takes to make a state and send it to a GPU.
  constexpr double kFewestProducts = 1e6;
  // With fewer, a call's overhead outweighs its work.
  constexpr std::size_t kFewestNodes = 128;
  const double places =
      is_convolutional(network) ? 9.0 * static_cast<double>(network.input.size()) : 1;
  if (places * network.depth * network.width * network.width < kFewestProducts)
    return "this network is so small that sending it a state takes longer than scoring one here";
  const std::size_t nodes =
      FrontierSearch::nodes_per_round(settings) * (runs_alone(settings) ? 1 : instances);
  if (nodes >= kFewestNodes) return "";
  return fmt::format("this search expands only {} at a time; try --search beam --width 4096",
                     nodes == 1 ? "one node" : fmt::format("{} nodes", nodes));
}

}  // namespace crtr
