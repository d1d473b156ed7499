#include "train/team.h"

#include <algorithm>
#include <utility>

#include "core/fail.h"
#include "core/stopwatch.h"
#include "io/bytes.h"
#include "io/safetensors.h"

namespace crtr {

std::vector<std::string> Team::gather(std::string_view own) const {
  const Stopwatch clock;
  std::vector<std::string> all = peers_.gather(own);
  seconds_ += clock.seconds();
  return all;
}

void Team::sum(std::span<float> values) const {
  const Stopwatch clock;
  peers_.sum(values);
  seconds_ += clock.seconds();
}

double Team::take_seconds() { return std::exchange(seconds_, 0); }

Orders Team::agree(const Orders& own) const {
  const std::vector<std::string> all = gather(bytes_of<Orders>({&own, 1}));
  auto orders = number_at<Orders>(all[0], 0);
  for (const std::string& bytes : all) {
    orders.stop |= number_at<Orders>(bytes, 0).stop;
    orders.has_batch &= number_at<Orders>(bytes, 0).has_batch;
  }
  return orders;
}

std::optional<Checkpoint> Team::share(std::optional<Checkpoint> checkpoint) const {
  constexpr ArchiveFormat kMessage{"crtr-state", 1};
  if (count() == 1) return checkpoint;
  const std::string bytes = gather(
      checkpoint ? format_archive(kMessage, std::to_string(checkpoint->step), checkpoint->state)
                 : "")[0];
  if (leads() || bytes.empty()) return checkpoint;
  Archive archive = parse_archive(bytes, kMessage);
  return Checkpoint{.step = std::stoll(archive.description), .state = std::move(archive.tensors)};
}

void Team::check_same(std::string_view value, std::string_view difference) const {
  const std::vector<std::string> all = gather(value);
  const auto odd = std::ranges::find_if(all, [&](const std::string& one) { return one != all[0]; });
  if (odd != all.end()) fail("rank {} has {}", odd - all.begin(), difference);
}

}  // namespace crtr
