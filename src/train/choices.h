#pragma once

#include "crtr/train.h"

// From what a user asks for, on the command line or in Python, to what the library takes.
namespace crtr {

struct RecipeChoices {
  std::optional<std::string> name;
  std::optional<Learner> learner;
  std::vector<std::string> settings;  ///< Each "key=value".
  std::optional<std::int64_t> seed;
  /// Either replaces the recipe's own duration.
  std::optional<double> minutes;
  std::optional<std::int64_t> steps;
  /// `self` and `rules` also make the recipe of that name the default.
  std::optional<Teacher> teacher;
  bool for_cells = false;  ///< The data is a puzzle's, in which there is no progress to measure.
  const Domain* domain = nullptr;  ///< Null for data.

  /// Then they are a limit on everything. A recipe's own are meant for training.
  bool gives_minutes() const;
};

/// `family` is as `Recipe::load` takes it. A run that resumes keeps its own settings, so that
/// resuming needs no other option again. A model to start from brings its network. All peers must
/// call this, and get the leader's.
Recipe choose_recipe(std::string_view family, const RecipeChoices& choices,
                     const RunOptions& run = {});

/// The domain of `spec`, with the recipe's parameters under its own. The recipe then records all.
/// Where a model takes one size, that is the instances'.
std::shared_ptr<const Domain> domain_to_train(std::string_view spec, Recipe& recipe,
                                              std::span<const Instance> instances = {});

/// For `RunOptions::source`: a file's or folder's own name.
std::string file_name(const std::filesystem::path& path);

}  // namespace crtr
