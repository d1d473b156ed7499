#include "video/embedding.h"

#include <bit>

#include "crtr/search.h"
#include "data/names.h"
#include "data/spool.h"
#include "text/strings.h"
#include "text/user_names.h"
#include "video/helper.h"
#include "video/moments.h"

namespace crtr::video {
namespace {

/// As the helper lays a frame's values out: by the row, the column and the channel.
constexpr std::array kRows{"top", "middle", "bottom"};
constexpr std::array kColumns{"far left", "left", "right", "far right"};
constexpr std::size_t kValuesAFrame = kRows.size() * kColumns.size() * 128;

/// About 32 looks at an episode, and one a second at least.
int pace_for(const Moments& moments) {
  constexpr double kLooks = 32;
  std::vector<double> lengths(moments.episodes().count());
  for (std::size_t episode = 0; episode < lengths.size(); ++episode)
    lengths[episode] = static_cast<double>(moments.episodes().length(episode));
  const auto middle = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, middle);
  const double rate = moments.episodes().provenance()->reading.rate;
  return static_cast<int>(
      std::max(1L, std::lround(std::min(*middle / kLooks, rate > 0 ? rate : kLooks))));
}

/// One for each camera of each episode.
nlohmann::json clips_of(const Moments& moments, const Sight& sight) {
  auto clips = nlohmann::json::array();
  for (std::size_t episode = 0; episode < moments.episodes().count(); ++episode) {
    const std::size_t length = moments.episodes().length(episode);
    std::vector<double> looks;
    for (std::size_t step = 0; step < length; step += sight.look_every)
      looks.push_back(moments.seconds_at(episode, step));
    for (const std::string& camera : sight.cameras) {
      const auto [file, start] = moments.start_of(episode, camera).value_or(Provenance::Still{});
      clips.push_back({{"file", file},
                       {"start", start},
                       {"looks", looks},
                       {"end", moments.seconds_at(episode, length - 1)},
                       {"fps", moments.fps_of(episode)}});
    }
  }
  return clips;
}

/// The episodes whose videos could be read.
struct Looks {
  std::vector<std::size_t> episodes;
  std::vector<std::uint64_t> digests;
  std::vector<std::size_t> starts{0};
  std::vector<std::size_t> first_looks;
  /// For each look, the values of every camera in turn.
  std::shared_ptr<Spool> looks = std::make_shared<Spool>();
  std::vector<Decision::Remark> lost;
};

/// Also finds out which weights the sight has.
Looks embed(const Moments& moments, const DataRequest& request, Sight& sight) {
  Helper helper({{"do", request.only_to_describe ? "check" : "embed"},
                 {"vision", sight.vision},
                 {"weights", sight.weights},
                 {"threads", thread_count(request.threads)},
                 {"clips", clips_of(moments, sight)}});
  const nlohmann::json network = helper.next().about;
  sight.vision = network.value("vision", sight.vision);
  sight.weights = network.value("weights", sight.weights);
  constexpr std::size_t kBytesAFrame = kValuesAFrame * sizeof(float);
  const Dataset& all = moments.episodes();
  Looks embedded;
  for (std::size_t episode = 0; episode < all.count(); ++episode) {
    if (request.on_video) request.on_video(episode, all.count());
    std::vector<std::string> frames;
    std::string fault;
    std::uint64_t digest = 0;
    while (frames.size() < sight.cameras.size()) {
      auto [about, bytes] = helper.next();
      if (fault.empty()) fault = about.value("fault", "");
      digest = std::rotl(digest, 1) ^ about.value("digest", std::uint64_t{0});
      frames.push_back(std::move(bytes));
    }
    if (!fault.empty()) {
      embedded.lost.push_back({all.id(episode), fault});
      continue;
    }
    embedded.episodes.push_back(episode);
    embedded.digests.push_back(digest);
    embedded.starts.push_back(embedded.starts.back() + all.length(episode));
    embedded.first_looks.push_back(embedded.looks->size() / kBytesAFrame / frames.size());
    for (std::size_t first = 0; first < frames[0].size(); first += kBytesAFrame) {
      for (const std::string_view own : frames)
        embedded.looks->append(own.substr(first, kBytesAFrame));
    }
  }
  return embedded;
}

Dataset::Fetch fetch_from(const Looks& embedded, const Sight& sight) {
  return [embedded, pace = static_cast<std::size_t>(sight.look_every),
          width = kValuesAFrame * sight.cameras.size()](std::size_t first, std::size_t count,
                                                        Observations& out) {
    for (std::size_t step = first; step < first + count; ++step) {
      const std::size_t episode =
          std::ranges::upper_bound(embedded.starts, step) - embedded.starts.begin() - 1;
      const std::size_t look =
          embedded.first_looks[episode] + (step - embedded.starts[episode]) / pace;
      out.values.resize(out.values.size() + width);
      if (embedded.looks->size() > 0)
        embedded.looks->read(look * width * sizeof(float),
                             std::as_writable_bytes(std::span(out.values).last(width)));
    }
  };
}

void describe_features(const Sight& sight, Provenance& known) {
  known.reading.arrays = sight.cameras;
  known.reading.sight = sight;
  known.reading.titles.clear();
  known.decision.features.clear();
  for (const std::string& camera : sight.cameras) {
    known.decision.features.push_back(
        fmt::format("{} (one frame in {}, through {})", camera, sight.look_every, sight.vision));
    std::erase_if(known.decision.left_out,
                  [&](const Decision::Remark& each) { return each.name == camera; });
    for (const char* row : kRows) {
      for (const char* column : kColumns)
        known.reading.titles.push_back(
            fmt::format("{} ({} {})", camera.substr(camera.rfind('.') + 1), row, column));
    }
  }
  for (auto& [name, reason] : known.decision.left_out) {
    if (reason == "not selected") reason = "read with --cameras none";
  }
}

void warn_of_losses(const std::vector<Decision::Remark>& lost, Decision& decision) {
  decision.lost = lost;
  if (lost.empty()) return;
  decision.warnings.push_back(
      fmt::format("left out {} whose video cannot be read: {}. Of episode {}, {}",
                  counted(lost.size(), "episode"), lost_episodes(decision),
                  shown_name(lost[0].name), lost[0].reason));
}

}  // namespace

std::string lost_episodes(const Decision& decision) {
  std::vector<std::string> ids;
  std::ranges::transform(decision.lost, std::back_inserter(ids), &Decision::Remark::name);
  return data::listed(ids);
}

Dataset read_videos(const data::Source& source, const data::ReadOptions& options, Viewing viewing,
                    const DataRequest& request) {
  const auto moments = std::make_shared<const Moments>(source, options, std::move(viewing.sets));
  Sight& sight = viewing.sight;
  if (!options.earlier) sight.look_every = pace_for(*moments);
  const Looks embedded = embed(*moments, request, sight);
  if (embedded.episodes.empty()) {
    fail("{}: no episode's video can be read, as {}{}", options.title, embedded.lost[0].reason,
         options.earlier ? "" : "; --cameras none reads the states");
  }
  const Provenance& of_all = *moments->episodes().provenance();
  const auto known = std::make_shared<Provenance>(of_all);
  known->episodes.clear();
  for (std::size_t i = 0; i < embedded.episodes.size(); ++i)
    known->episodes.emplace_back(of_all.episodes[embedded.episodes[i]]).digest =
        embedded.digests[i];
  known->frames = [frames = of_all.frames, kept = embedded.episodes](std::size_t episode) {
    return frames(kept.at(episode));
  };
  known->stills = [moments, kept = embedded.episodes, cameras = sight.cameras](std::size_t episode,
                                                                               std::size_t step) {
    std::vector<Provenance::Still> stills;
    for (const std::string& camera : cameras) {
      stills.push_back(moments->start_of(kept.at(episode), camera).value_or(Provenance::Still{}));
      stills.back().seconds += moments->seconds_at(kept[episode], step);
    }
    return stills;
  };
  describe_features(sight, *known);
  warn_of_losses(embedded.lost, known->decision);
  return {Layout{.cols = static_cast<int>(kValuesAFrame * sight.cameras.size())},
          embedded.starts,
          {},
          fetch_from(embedded, sight),
          known};
}

}  // namespace crtr::video
