#include "pythons_torch.h"

#include <array>
#include <cstdio>
#include <cstdlib>

#include "core/fail.h"
#include "core/plugin.h"
#include "core/watch.h"
#include "text/strings.h"

namespace crtr::cli {
namespace {

/// The shell reads the interpreter's name from the environment, so it needs no quoting here.
std::vector<std::filesystem::path> ask_python() {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
  FILE* pipe = popen(R"("$CRTR_PYTHON" -P -m crtr._backend)", "r");
  if (pipe == nullptr) fail("cannot start Python, to find its torch");
  std::string answer;
  std::array<char, 4096> piece{};
  while (std::fgets(piece.data(), piece.size(), pipe) != nullptr) answer += piece.data();
  const bool found = pclose(pipe) == 0;
  check_stop();
  if (!found) fail("{}", answer.empty() ? "Python could not look for its torch" : answer);
  const auto lines = split(answer, "\n");
  return {lines.begin(), lines.end()};
}

}  // namespace

void borrow_pythons_torch() {
  if (std::getenv("CRTR_PYTHON") == nullptr) return;
  find_torch_with([] {
    static const std::vector<std::filesystem::path> kFound = ask_python();
    return kFound;
  });
}

}  // namespace crtr::cli
