#pragma once

#include "crtr/train.h"

namespace crtr {

/// If a run that ended in `model` seems to have learnt nothing: that, and the likely cause.
/// `first_loss` is that of its first step, if it started from nothing in this process.
std::string diagnose(const Model& model, const Recipe& recipe, const Progress& last,
                     std::optional<double> first_loss);

}  // namespace crtr
