#include "cluster.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "core/plugin.h"
#include "crtr/search.h"

namespace crtr::cli {
namespace {

// Merely loading Open MPI takes 0.4 s.
constexpr Plugin kMpiPlugin{"crtr_mpi", "share work among ranks", "CRTR_MPI"};

const Cluster kAlone;
const Cluster* joined = &kAlone;

bool has_launcher() {
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* count = std::getenv(size)) return std::string_view(count) != "1";
  }
  // srun --mpi=pmix names the rank, and leaves the count to Slurm's own variable.
  const char* tasks = std::getenv("SLURM_STEP_NUM_TASKS");
  return std::getenv("PMIX_RANK") != nullptr &&
         (tasks == nullptr || std::string_view(tasks) != "1");
}

}  // namespace

void join_cluster() {
  if (has_launcher())
    joined = reinterpret_cast<decltype(&crtr_join_mpi)>(kMpiPlugin.function("crtr_join_mpi"))();
}

const Cluster& cluster() { return *joined; }

int own_threads(int requested) {
  return requested > 0 ? requested : std::max(1, thread_count(0) / cluster().sharing_cores());
}

}  // namespace crtr::cli
