#include "data/decide/read_options.h"

namespace crtr::data {

Choices ReadOptions::settled() const {
  Choices all = choices;
  if (!earlier) return all;
  if (all.episode_columns.empty()) all.episode_columns = earlier->episode_columns;
  if (all.time_column.empty()) all.time_column = earlier->time_column;
  if (all.axes.empty()) all.axes = earlier->axes;
  if (all.fps == 0) all.fps = earlier->fps;
  return all;
}

}  // namespace crtr::data
