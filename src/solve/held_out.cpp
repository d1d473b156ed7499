#include "crtr/evaluate.h"
#include "io/bytes.h"
#include "io/checksum.h"

namespace crtr {

std::uint32_t checksum(const Dataset& data) {
  std::vector<std::size_t> starts{0};
  for (std::size_t episode = 0; episode < data.count(); ++episode)
    starts.push_back(starts.back() + data.length(episode));
  std::uint32_t crc = crc32c(bytes_of<std::size_t>(starts));
  for (std::size_t episode = 0; episode < data.count(); ++episode) {
    data.scan(episode, [&](const Observations& steps) {
      crc = crc32c(bytes_of<float>(steps.values), crc32c(bytes_of<Cell>(steps.cells), crc));
    });
  }
  return crc;
}

bool keep_held_out(const Model& model, Dataset& data) {
  if (model.held_out.empty() || model.data_checksum != checksum(data)) return false;
  data = data.select(model.held_out);
  return true;
}

}  // namespace crtr
