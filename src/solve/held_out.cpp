#include "solve/held_out.h"

#include <set>

#include "crtr/evaluate.h"
#include "io/bytes.h"
#include "io/checksum.h"
#include "migrate/models.h"
#include "model/fingerprint.h"

namespace crtr {

std::uint32_t checksum(const Dataset& data) {
  std::vector<std::size_t> starts{0};
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    starts.push_back(starts.back() + data.length(episode));
  std::uint32_t crc = crc32c(bytes_of<std::size_t>(starts));
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    if (const std::uint64_t digest = digest_of(data, episode); digest != 0) {
      crc = crc32c(bytes_of<std::uint64_t>({&digest, 1}), crc);
      continue;
    }
    data.scan(episode, [&](const Observations& steps) {
      crc = crc32c(bytes_of<float>(steps.values), crc32c(bytes_of<Cell>(steps.cells), crc));
    });
  }
  return crc;
}

std::optional<Acquaintance> recognise(const Model& model, const Dataset& data) {
  const std::optional<Fingerprints> known = model.fingerprints.trained_on.empty()
                                                ? migrate::restore_fingerprints(model, data)
                                                : std::optional(model.fingerprints);
  if (!known) return std::nullopt;
  const std::set<std::uint64_t> trained_on(known->trained_on.begin(), known->trained_on.end());
  std::multiset<std::uint64_t> held_out(known->held_out.begin(), known->held_out.end());
  Acquaintance sorted;
  std::size_t episode = 0;
  for (const std::uint64_t own : fingerprints_of(data, known->salt)) {
    auto& kind = trained_on.contains(own) ? sorted.trained_on
                 : held_out.extract(own)  ? sorted.held_out
                                          : sorted.others;
    kind.push_back(episode++);
  }
  return sorted;
}

}  // namespace crtr
