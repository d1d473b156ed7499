#pragma once

namespace crtr::data {

/// Each way in which today's reader makes other steps of a file than version 1 did, or refuses it.
/// A run checks that its steps are the same when it resumes, so it keeps the rules it began with.
struct Rules {
  static constexpr int kToday = 2;

  int version = kToday;
  /// A header behind "# " in a file of blank-separated fields gives the columns their names.
  bool reads_commented_header = version > 1;
  /// A first row that is like the second is no header, although it holds text.
  bool tests_header = version > 1;
  /// What was appended to a zip or npy file counts.
  bool reads_appended = version > 1;
  /// Files and chunks that are lost or left over are noticed, and so is text among other files.
  bool checks_files = version > 1;
  /// The files' names for an array's values count, and so do their tasks, split and rate.
  bool reads_descriptions = version > 1;
  /// Labels in a group and uneven clocks are no features, and clocks alone are refused.
  bool sifts_features = version > 1;
  /// An array of three axes is refused if time runs along another than the second.
  bool checks_axes = version > 1;
  /// Rows that run backwards, start over or come from several sources are noticed.
  bool checks_order = version > 1;
  /// Episodes are joined across files and runs of flags, cut at resets, and rid of padding.
  bool mends_episodes = version > 1;
};

}  // namespace crtr::data
