#pragma once

#include <algorithm>
#include <set>

#include "data/choices.h"
#include "data/part.h"

namespace crtr::data {

/// What a row is known to consist of: from a model, a run, or the data's first part.
struct Precedent {
  std::vector<std::string> arrays;
  bool named = false;      ///< Each array is a table's column with one value.
  std::string_view whose;  ///< For messages.
  /// As in a Reading. A value that is not needed has no name.
  std::vector<std::vector<std::string>> value_names;
};

struct Collection;
struct Extraction;
struct ReadOptions;
class Notes;

/// Decides a part's episodes, their order and their features.
Extraction choose_extraction(const Part& part, const Choices& choices, const Precedent& precedent,
                             Notes& notes);
/// Joins episodes across files, drops their padding and cuts them at resets.
void mend_episodes(Collection& all, const ReadOptions& options, Notes& notes);

/// All that the deciding step is told, besides the data.
struct ReadOptions {
  Choices choices;
  /// How the data of the model or the run was read, if there is one.
  std::optional<Reading> earlier;
  std::size_t width = 0;  ///< How many features that had; 0 if it is not known.
  bool earlier_named = false;
  /// The caller could not answer a refusal, so an array's values and episodes are taken at their
  /// word.
  bool has_no_options = false;
  bool centres = true;
  std::string title = "the data";  ///< For messages.
  /// A migration puts those of another version in place of these.
  int version = kReaderVersion;
  decltype(&choose_extraction) extract = choose_extraction;
  decltype(&mend_episodes) mend = mend_episodes;

  /// The choices, with the earlier ones where the user made none.
  Choices settled() const;
};

/// Adds to a Decision, each thing once.
class Notes {
 public:
  void format(const std::string& text) { add(decision.formats, text); }
  void episodes(const std::string& text) { add(decision.episodes, text); }
  void order(const std::string& text) { add(decision.order, text); }
  void warn(const std::string& text) { add(decision.warnings, text); }
  void leave_out(const std::string& name, const std::string& reason) {
    if (left_out_.insert(name).second) decision.left_out.push_back({name, reason});
  }

  Decision decision;

 private:
  /// A folder of thousands of files may have something to say of each.
  static void add(std::vector<std::string>& texts, const std::string& text) {
    constexpr std::size_t kMost = 10;
    if (texts.size() > kMost || std::ranges::find(texts, text) != texts.end()) return;
    texts.push_back(texts.size() == kMost ? "and more of the kind" : text);
  }

  std::set<std::string> left_out_;
};

}  // namespace crtr::data
