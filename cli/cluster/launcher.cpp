#include <cstdlib>
#include <string_view>

#include "cluster.h"

namespace crtr::cli {

bool has_launcher() {
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* count = std::getenv(size)) return std::string_view(count) != "1";
  }
  // srun --mpi=pmix names the rank, and leaves the count to Slurm's own variable.
  const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return std::getenv("PMIX_RANK") != nullptr &&
         (tasks == nullptr || std::string_view(tasks) != "1");
}

}  // namespace crtr::cli
