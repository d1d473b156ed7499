#include "crtr/domain.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.h"
#include "core/strings.h"

namespace crtr {

Text Text::decode(std::string source, std::string_view bytes) {
  Text text{std::move(source), {}};
  const std::string plain = to_plain_utf8(bytes);
  for (std::size_t start = 0; start < plain.size();) {
    const std::size_t end = std::min(plain.find('\n', start), plain.size());
    text.lines.push_back(plain.substr(start, end - start));
    if (text.lines.back().find('\0') != std::string::npos) {
      throw Error(text.at(text.lines.size() - 1, "this is binary data, not text"));
    }
    start = end + 1;
  }
  return text;
}

Text Text::read(const std::filesystem::path& path) {
  return decode(path == "-" ? "<stdin>" : path.string(), read_bytes(path));
}

std::string Text::at(std::size_t line, std::string_view cause) const {
  return fmt::format("{}:{}: {}", source, line + 1, cause);
}

std::vector<Instance> Domain::parse(const Text& text) const {
  fail("{}: the domain {} has no notation to read", text.source, name());
}

std::string Domain::format(const Problem& /*problem*/, StateView state) const {
  return fmt::to_string(fmt::join(state, " "));
}

Plan Domain::parse_plan(const Problem& /*problem*/, std::string_view text) const {
  Plan plan;
  for (const std::string_view word : split(text, " \t")) {
    const auto move = parse_number<Move>(word);
    if (!move) fail("'{}' is not a move's number", word);
    plan.push_back(*move);
  }
  return plan;
}

std::string Domain::format_plan(const Problem& /*problem*/, const Plan& plan) const {
  return fmt::to_string(fmt::join(plan, " "));
}

std::string_view domain_name(std::string_view spec) { return spec.substr(0, spec.find(':')); }

std::vector<State> replay(const Domain& domain, const Problem& problem, const Plan& plan) {
  std::vector<State> states(plan.size() + 1, problem.start);
  const int moves = domain.move_count(problem);
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (plan[i] >= moves || !domain.apply(problem, states[i], plan[i], states[i + 1])) {
      fail("move {} is illegal", i + 1);
    }
  }
  return states;
}

std::vector<Problem> generate_problems(const Domain& domain, std::size_t count, std::uint64_t seed,
                                       Stream stream) {
  std::vector<Problem> problems;
  for (std::size_t index = 0; index < count; ++index) {
    Rng rng(seed, stream, index);
    problems.push_back(domain.generate(rng));
  }
  return problems;
}

Trajectories generate_trajectories(const Domain& domain, std::size_t count, std::uint64_t seed,
                                   Stream stream) {
  Trajectories trajectories;
  for (std::size_t index = 0; index < count; ++index) {
    Rng rng(seed, stream, index);
    const auto [problem, plan] = domain.demonstrate(rng);
    if (index > 0 && domain.layout(problem) != trajectories.steps.layout)
      fail("demonstrations must all have the same layout");
    trajectories.steps.layout = domain.layout(problem);
    for (const State& state : replay(domain, problem, plan)) {
      domain.encode(problem, state, trajectories.steps.add_cells());
    }
    trajectories.end_episode();
  }
  return trajectories;
}

}  // namespace crtr
