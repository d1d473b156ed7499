#include "video/cameras.h"

#include <set>

#include "core/fail.h"
#include "data/choices.h"
#include "data/names.h"

namespace crtr::video {
namespace {

/// What the user's words and the model settle before any file is looked at.
bool rules_out_video(const DataChoices& choices, const std::optional<Reading>& earlier) {
  const bool says_none = std::ranges::count(choices.cameras, data::kNone) > 0;
  const bool names_states = says_none || !choices.keys.empty() || !choices.ignore.empty();
  const bool names_video = choices.cameras.size() > (says_none ? 1 : 0) || !choices.vision.empty();
  if (names_states && names_video)
    fail(
        "--cameras and --vision are for videos, but --cameras none, --keys and --ignore for "
        "states; choose one kind");
  if (!earlier) return names_states;
  const std::vector<std::string>& known = earlier->sight.cameras;
  if (known.empty() && names_video) fail("the model learnt from states, so it reads no cameras");
  if (!known.empty() && names_states)
    fail("the model learnt from the videos of {}, so it reads no states", data::listed(known));
  if (!choices.cameras.empty() && !known.empty() && choices.cameras.size() != known.size())
    fail("the model learnt from {}; --cameras must name as many, in that order",
         data::listed(known));
  return known.empty();
}

}  // namespace

bool has_videos(const DataRequest& request) {
  return !rules_out_video(request.choices, std::nullopt) &&
         std::ranges::any_of(footage_in(request.paths),
                             [](const Footage& set) { return !set.usual_cameras().empty(); });
}

std::optional<Viewing> choose_cameras(const DataRequest& request,
                                      const std::optional<Reading>& earlier) {
  const DataChoices& choices = request.choices;
  if (rules_out_video(choices, earlier)) return std::nullopt;
  Viewing viewing{footage_in(request.paths),
                  earlier ? earlier->sight : Sight{.vision = std::string(kUsualVision)}};
  std::vector<std::string>& cameras = viewing.sight.cameras;
  if (!choices.vision.empty()) viewing.sight.vision = choices.vision;
  if (!choices.cameras.empty()) cameras = choices.cameras;
  for (const Footage& set : viewing.sets) {
    if (cameras.empty()) cameras = set.usual_cameras();
  }
  if (cameras.empty() && choices.vision.empty()) return std::nullopt;
  if (cameras.empty() || viewing.sets.empty())
    fail("{} videos, and {} is no LeRobot data set that has any",
         earlier ? "the model reads" : "--cameras and --vision need", request.paths[0].string());
  try {
    for (const Footage& set : viewing.sets) {
      for (std::string& camera : cameras) camera = set.camera_called(camera);
    }
  } catch (const Error& error) {
    fail("{}{}", error.what(), earlier ? "" : "; --cameras none reads the states");
  }
  if (std::set(cameras.begin(), cameras.end()).size() < cameras.size())
    fail("--cameras names a camera twice");
  return viewing;
}

}  // namespace crtr::video
