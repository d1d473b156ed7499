#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include "crtr/domain.h"
#include "crtr/error.h"
#include "crtr/model.h"

namespace crtr {

/// The built-in domains that have demonstrations, and states of cells.
inline std::vector<std::string_view> puzzle_names() {
  std::vector<std::string_view> names = domain_names();
  std::erase_if(names, [](std::string_view name) { return make_domain(name)->optimises(); });
  return names;
}

inline std::vector<Instance> parse(const Domain& domain, std::string_view text) {
  return domain.parse(Text::decode("file", text));
}

inline Problem problem_of(const Domain& domain, std::string_view text) {
  const Instance instance = parse(domain, text).at(0);
  if (!instance.error.empty()) throw Error(instance.error);
  return instance.problem;
}

inline bool solves(const Domain& domain, const Problem& problem, const Plan& plan) {
  return domain.is_goal(problem, replay(domain, problem, plan).back());
}

inline testing::AssertionResult mentions(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << text << "' does not mention '" << part << "'";
}

template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

/// The oracle: plain breadth-first search, which shares no code with the product's. -1 for none.
inline int shortest_length(const Domain& domain, const Problem& problem) {
  const auto key = [](const State& state) { return std::string(state.begin(), state.end()); };
  std::map<std::string, int> depth{{key(problem.start), 0}};
  if (domain.is_goal(problem, problem.start)) return 0;
  State child = problem.start;
  for (std::deque queue{problem.start}; !queue.empty(); queue.pop_front()) {
    const int next = depth[key(queue.front())] + 1;
    for (int move = 0; move < domain.move_count(problem); ++move) {
      if (!domain.apply(problem, queue.front(), move, child)) continue;
      if (domain.is_goal(problem, child)) return next;
      if (depth.emplace(key(child), next).second) queue.push_back(child);
    }
  }
  return -1;
}

/// A model in which no bias is 0 and no gain or variance is 1, so that none can be ignored.
inline Model perturbed_model(const Architecture& architecture, std::string domain = "data") {
  Model model{.domain = std::move(domain),
              .architecture = architecture,
              .tensors = initial_weights(architecture, 1)};
  Rng rng(2);
  for (auto& [name, tensor] : model.tensors) {
    if (tensor.shape.size() > 1) continue;
    for (float& value : tensor.values) value += static_cast<float>(rng.uniform() - 0.5);
  }
  return model;
}

}  // namespace crtr
