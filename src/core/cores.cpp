#ifdef __linux__
#include <sched.h>
#endif

#include <algorithm>
#include <thread>

#include "crtr/search.h"

namespace crtr {

int thread_count(int requested) {
  if (requested > 0) return requested;
#ifdef __linux__
  // A scheduler or container may allow fewer cores than the machine has.
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace crtr
