#include "cluster.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "core/fail.h"
#include "core/plugin.h"
#include "crtr/search.h"

namespace crtr::cli {
namespace {

// Merely loading Open MPI takes 0.4 s.
constexpr Plugin kMpiPlugin{"crtr_mpi", "share work among ranks", "CRTR_MPI"};

const Cluster kAlone;
const Cluster* joined = &kAlone;

/// The variable, if any, by which a launcher says that this process may be one of several.
const char* launchers_sign() {
  const auto unless_one = [](const char* size) {
    return std::string_view(std::getenv(size)) != "1" ? size : nullptr;
  };
  for (const char* size : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"}) {
    if (std::getenv(size) != nullptr) return unless_one(size);
  }
  // srun --mpi=pmix names the rank, and leaves the count to Slurm's own variable.
  if (std::getenv("PMIX_RANK") == nullptr) return nullptr;
  const char* tasks = "SLURM_STEP_NUM_TASKS";
  return std::getenv(tasks) != nullptr ? unless_one(tasks) : "PMIX_RANK";
}

}  // namespace

void join_cluster() {
  const char* sign = launchers_sign();
  if (sign == nullptr) return;
  const std::string value = std::getenv(sign);
  joined = reinterpret_cast<decltype(&crtr_join_mpi)>(kMpiPlugin.function("crtr_join_mpi"))();
  const bool may_be_alone = value == "0";  // The first rank, of a count that nothing gives.
  if (joined->count() > 1 || may_be_alone) return;
  // Under another MPI's launcher each rank finds itself alone, and would do all the work.
  std::exchange(joined, &kAlone)->leave();
  fail(
      "{}={} says that there are several ranks, but MPI finds only this one; start crtr with the "
      "mpirun of the MPI that it was built with, or with srun --mpi=pmix",
      sign, value);
}

const Cluster& cluster() { return *joined; }

int own_threads(int requested) {
  return requested > 0 ? requested : std::max(1, thread_count(0) / cluster().sharing_cores());
}

}  // namespace crtr::cli
