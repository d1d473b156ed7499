#include "video/moments.h"

#include "data/decide/views.h"

namespace crtr::video {
namespace {

constexpr const char* kMomentColumn = "moment of the video";

const Footage& set_holding(const std::vector<Footage>& sets, const std::string& file) {
  const auto set = std::ranges::find_if(sets, [&](const Footage& each) {
    return file.starts_with((each.folder() / "data/").string());
  });
  if (set == sets.end())
    fail(
        "{} is no part of a LeRobot data set, so it has no videos; --cameras none reads the states "
        "of all",
        file);
  return *set;
}

/// LeRobot finds a step's frame by its time stamp.
data::Member seconds_in(const data::Part& table, double fps) {
  if (const data::Member* stamps = table.find("timestamp")) return *stamps;
  data::Member seconds = table.at("frame_index");
  if (!seconds.numbers) return seconds;
  seconds.numbers = [open = seconds.numbers, fps] {
    return [read = open(), fps](std::span<double> out) {
      read(out);
      for (double& value : out) value /= fps;
    };
  };
  return seconds;
}

/// Makes the moment a table's only features, so that it is ordered and resampled as states are.
Dataset read_moments(const data::Source& source, data::ReadOptions options,
                     const std::vector<Footage>& sets) {
  options.choices.keys = {kMomentColumn};
  options.width = 2;
  options.centres = options.earlier_named = false;
  options.mend = [](data::Collection&, const data::ReadOptions&, data::Notes&) {};
  if (options.earlier) options.earlier->arrays.clear();
  const auto with_moments = [&](const data::Choices& choices, const data::Sink& sink) {
    data::Sink adding = sink;
    adding.take = [&](const data::Part& part) {
      const double fps = set_holding(sets, part.file).fps();
      data::Part table = part;
      data::in_file(part.file, [&] {
        const std::vector columns{part.at("episode_index"), seconds_in(part, fps)};
        for (const data::Member& column : columns) {
          if (!column.is_numeric() || column.shape.empty() || column.count(1) != 1)
            fail("{} must have one number in each row", column.name);
        }
        table.members.push_back(data::stacked(columns, kMomentColumn));
      });
      table.members.back().value_names.clear();
      sink.take(table);
    };
    source(choices, adding);
  };
  return data::read_source(with_moments, options);
}

}  // namespace

Moments::Moments(const data::Source& source, data::ReadOptions options, std::vector<Footage> sets)
    : sets_(std::move(sets)), episodes_(read_moments(source, std::move(options), sets_)) {}

const Footage& Moments::set_of(std::size_t episode) const {
  const Provenance& known = *episodes_.provenance();
  return set_holding(sets_, known.files[known.episodes[episode].file]);
}

std::vector<float> Moments::values_at(std::size_t episode, std::size_t step) const {
  Observations one{episodes_.layout()};
  episodes_.read(episode, step, 1, one);
  return one.values;
}

std::optional<Provenance::Still> Moments::start_of(std::size_t episode,
                                                   const std::string& camera) const {
  const Footage& set = set_of(episode);
  return within(set.folder().string(),
                [&] { return set.start_of(camera, std::llround(values_at(episode, 0)[0])); });
}

double Moments::seconds_at(std::size_t episode, std::size_t step) const {
  return values_at(episode, step)[1];
}

}  // namespace crtr::video
