#include "jobshop/stages.h"

#include <algorithm>
#include <cmath>

namespace crtr::jobshop {
namespace {

std::ptrdiff_t padded(int count) {
  return (count + kLanesAtMost - 1) / kLanesAtMost * kLanesAtMost;
}

void lay_out(const Shop& shop, Stages& stages) {
  const Floor<Time> floor = stages.floor_at(stages.start.data());
  const auto spare = static_cast<int>(stages.machine_room);
  stages.all.assign(shop.operations.size() + stages.jobs + 1, {spare, 0, -kNever, 0});
  std::ranges::copy(shop.machine_heads, floor.frees);
  for (int job = 0; job < stages.job_room; ++job)
    stages.enter(floor, job, static_cast<int>(stages.all.size()) - 1);
  for (int job = 0; job < stages.jobs; ++job) {
    const int first = shop.firsts[job];
    const int end = shop.firsts[job + 1];
    if (first == end) continue;
    stages.all[end + job].rest = shop.job_tails[job];
    for (int i = end - 1; i >= first; --i) {
      const auto [machine, duration] = shop.operations[i];
      const Time tail = std::max(stages.all[i + job + 1].rest, shop.machine_tails[machine]);
      stages.all[i + job] = {machine, duration, duration + tail, end - i};
      floor.loads[machine] += duration;
      stages.last_tails[machine] = shop.machine_tails[machine];
      stages.least_tails[machine] = std::min(stages.least_tails[machine], static_cast<float>(tail));
    }
    stages.enter(floor, job, first + job);
    floor.starts[job] = std::max(shop.job_heads[job], floor.frees[floor.machines[job]]);
  }
}

void look_ahead(Stages& stages) {
  // Work that is this many mean durations away counts for 1 / e of itself.
  constexpr float kHorizon = 2;
  const std::ptrdiff_t room = stages.machine_room;
  stages.ahead.resize(stages.all.size() * 2 * room);
  for (std::ptrdiff_t index = std::ssize(stages.all) - 1; index >= 0; --index) {
    float* own = &stages.ahead[index * 2 * room];
    const Stage& stage = stages.all[index];
    if (stage.left == 0) {
      std::fill_n(own, room, kFar);
      continue;
    }
    const auto duration = static_cast<float>(stage.duration);
    const float kept = std::exp(-duration / (kHorizon * stages.unit));
    const float* next = own + 2 * room;
    for (std::ptrdiff_t i = 0; i < room; ++i) own[i] = next[i] + duration;
    for (std::ptrdiff_t i = room; i < 2 * room; ++i) own[i] = next[i] * kept;
    own[stage.machine] = 0;
    own[room + stage.machine] += duration / stages.unit;
  }
}

}  // namespace

Stages::Stages(const Shop& shop)
    : jobs(shop.jobs()),
      machines(shop.machines()),
      job_room(padded(jobs)),
      machine_room(padded(machines)),
      least_makespan(shop.floor),
      start(6 * job_room + 2 * machine_room + 2),
      last_tails(machine_room, -kNever),
      least_tails(machine_room, kFar) {
  double total = 0;
  for (const Operation& operation : shop.operations) total += operation.duration;
  unit = static_cast<float>(std::max(1.0, total / static_cast<double>(shop.operations.size())));
  for (const auto* margins :
       {&shop.job_heads, &shop.machine_heads, &shop.job_tails, &shop.machine_tails})
    total += std::ranges::max(*margins);
  certainty = total < 0x1p24 ? 1 : 1 - 1e-4;
  lay_out(shop, *this);
  look_ahead(*this);
}

}  // namespace crtr::jobshop
