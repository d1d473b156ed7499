#include "crtr/dataset.h"

#include <algorithm>
#include <memory>

#include "core/fail.h"
#include "core/watch.h"

namespace crtr {

Dataset::Dataset(Layout layout, std::span<const std::size_t> starts,
                 std::vector<std::string> features, Fetch fetch,
                 std::shared_ptr<const Provenance> provenance)
    : layout_(layout),
      features_(std::move(features)),
      fetch_(std::move(fetch)),
      provenance_(std::move(provenance)) {
  for (std::size_t next = 1; next < starts.size(); ++next)
    episodes_.push_back({starts[next - 1], starts[next] - starts[next - 1], next - 1});
}

Dataset::Dataset(Trajectories trajectories) {
  const auto owned = std::make_shared<const Trajectories>(std::move(trajectories));
  *this = view(*owned);
  fetch_ = [owned](std::size_t first, std::size_t count, Observations& out) {
    out.append(owned->steps, first, count);
  };
}

Dataset Dataset::view(const Trajectories& trajectories) {
  return {trajectories.steps.layout, trajectories.starts, trajectories.features,
          [&trajectories](std::size_t first, std::size_t count, Observations& out) {
            out.append(trajectories.steps, first, count);
          }};
}

std::string Dataset::id(std::size_t episode) const {
  const bool has_own = provenance_ && !provenance_->episodes[number(episode)].id.empty();
  return has_own ? provenance_->episodes[number(episode)].id : std::to_string(number(episode));
}

void Dataset::read(std::size_t episode, std::size_t first, std::size_t steps,
                   Observations& out) const {
  fetch_(episodes_[episode].first + first, steps, out);
}

void Dataset::scan(std::size_t episode,
                   const std::function<void(const Observations&)>& visit) const {
  constexpr std::size_t kValuesAtOnce = 1 << 20;
  constexpr std::size_t kStepsAtOnce = 1 << 13;
  const std::size_t most = std::clamp<std::size_t>(kValuesAtOnce / layout_.size(), 1, kStepsAtOnce);
  Observations piece;
  for (std::size_t first = 0; first < length(episode); first += most) {
    check_stop();
    piece.reset(layout_);
    read(episode, first, std::min(most, length(episode) - first), piece);
    visit(piece);
  }
}

Trajectories Dataset::load() const {
  Trajectories all{.steps = {layout_}, .features = features_};
  for (std::size_t episode = 0; episode < count(); ++episode) {
    check_stop();
    read(episode, 0, length(episode), all.steps);
    all.end_episode();
  }
  return all;
}

Dataset Dataset::select(std::span<const std::size_t> episodes) const {
  Dataset selected(layout_, {}, features_, fetch_, provenance_);
  for (const std::size_t episode : episodes) {
    if (episode >= count()) fail("there is no episode {} among {}", episode, count());
    selected.episodes_.push_back(episodes_[episode]);
  }
  return selected;
}

}  // namespace crtr
