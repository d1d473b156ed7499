#pragma once

#include <unistd.h>

#include <fstream>

#include "helpers.h"

namespace crtr {

class PuzzleFiles : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string save(const char* name, std::string_view text) const {
    std::ofstream(folder_ / name) << text;
    return "perm:" + (folder_ / name).string();
  }
  std::shared_ptr<const Domain> puzzle(std::string_view text,
                                       const std::string& parameters = "") const {
    return make_domain(save("a,b:c", text) + parameters);
  }
  std::string refusal(std::string_view text, const std::string& parameters = "") const {
    return error_of([&] { puzzle(text, parameters); });
  }

 private:
  std::filesystem::path folder_ = testing::TempDir() + "crtr-perm-" + std::to_string(getpid());
};

inline std::string after(const Domain& domain, std::string_view labels, std::string_view moves) {
  const Problem problem = problem_of(domain, labels);
  return domain.format(problem, replay(domain, problem, domain.parse_plan(problem, moves)).back());
}

}  // namespace crtr
