#include "console.h"
#include "core/fail.h"
#include "crtr/data.h"
#include "inputs.h"
#include "io/files.h"

namespace crtr::cli {

int run_generate(const GenerateOptions& options) {
  const auto domain = make_domain(options.domain);
  if (options.trajectories || options.out.ends_with(".npz")) {
    write_trajectories(generate_trajectories(*domain, options.count, options.seed), options.out);
    return 0;
  }
  std::string text;
  int number = 0;
  for (const Problem& problem : generate_problems(*domain, options.count, options.seed)) {
    const std::string written = domain->format(problem, problem.start);
    // As many short lines as each has cells would read as one grid; a blank line keeps them apart.
    if (number++ > 0 && std::ssize(written) == options.count) text += '\n';
    text += written.find('\n') == std::string::npos ? written + '\n'
                                                    : fmt::format("; {}\n{}\n\n", number, written);
  }
  if (options.out.empty()) {
    text.pop_back();
    say(text);
  } else {
    write_atomically(options.out, text);
  }
  return 0;
}

}  // namespace crtr::cli
