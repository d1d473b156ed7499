#include "search/anytime/lanes.h"

#include <atomic>
#include <future>
#include <vector>

#include "core/watch.h"

namespace crtr {

void in_lanes(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<bool> ended = false;
  std::vector<std::future<void>> others;
  try {
    for (std::size_t lane = 1; lane < count; ++lane) {
      others.push_back(std::async(std::launch::async, [&, lane] {
        run_until([&] { return ended.load(); }, [&] { work(lane); }, 0);
      }));
    }
    work(0);
    for (std::future<void>& other : others) {
      while (other.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
        check_stop();
      other.get();
    }
  } catch (...) {
    ended = true;
    throw;
  }
}

}  // namespace crtr
