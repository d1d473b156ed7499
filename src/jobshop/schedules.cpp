#include "jobshop/schedules.h"

#include "core/fail.h"
#include "domain/words.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::jobshop {

Plan parse_schedule(const Shop& shop, std::string_view text) {
  Plan plan;
  for (const auto& [word, line] : words_in_plan(text)) {
    const auto job = parse_number<Move>(word);
    if (!job || *job >= shop.jobs()) {
      throw ErrorAtLine(line,
                        fmt::format("move {}: '{}' is not a job; they are numbered from 0 to {}",
                                    plan.size() + 1, shown_name(word, 40), shop.jobs() - 1));
    }
    plan.push_back(*job);
  }
  return plan;
}

Verdict check_schedule(const Shop& shop, const Plan& plan, std::string_view text) {
  const auto length_of = [&](int job) { return shop.firsts[job + 1] - shop.firsts[job]; };
  const auto faulty = [&](std::size_t move, std::string fault) {
    return Verdict{.fault = std::move(fault),
                   .length = plan.size(),
                   .line = plan.empty() ? 0 : words_in_plan(text)[move].line};
  };
  std::vector<int> placed(shop.jobs());
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (++placed[plan[i]] > length_of(plan[i])) {
      return faulty(i, fmt::format("move {}: job {} is already finished, as it has only {}", i + 1,
                                   plan[i], counted(length_of(plan[i]), "operation")));
    }
  }
  for (int job = 0; job < shop.jobs(); ++job) {
    if (placed[job] < length_of(job)) {
      return faulty(plan.size() - 1,
                    fmt::format("the plan places {} of {}, and only {} of job {}'s {}", plan.size(),
                                counted(shop.operations.size(), "operation"), placed[job], job,
                                length_of(job)));
    }
  }
  return {.length = plan.size()};
}

}  // namespace crtr::jobshop
