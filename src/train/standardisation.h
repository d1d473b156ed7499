#pragma once

#include "crtr/dataset.h"
#include "crtr/model.h"

// The tensors `input.mean` and `input.scale` of a model of real values.
namespace crtr {

/// Stores each feature's mean and reciprocal standard deviation.
void measure_features(const Dataset& data, Tensors& tensors);

/// Moves the mean by up to a third of a deviation if it would give a step away: where it is one
/// itself, or the steps are so few that it nearly settles them.
void hide_steps(const Dataset& data, Tensors& tensors);

/// A value that only trembles, such as the angle of an object that is held fast, would be magnified
/// thousands of times, and drown the others as soon as it did move. It gets their scale instead.
void calm_jitter(std::vector<float>& scales);

}  // namespace crtr
