#include "console.h"
#include "core/fail.h"
#include "crtr/data.h"
#include "inputs.h"
#include "io/atomic_file.h"

namespace crtr::cli {

int run_generate(const GenerateOptions& options) {
  const auto domain = make_domain(options.domain);
  if (options.trajectories || options.out.ends_with(".npz")) {
    if (domain->optimises())
      fail("{} has no demonstrations to write; train teaches itself there", domain->name());
    write_trajectories(generate_trajectories(*domain, options.count, options.seed), options.out);
    return 0;
  }
  std::optional<AtomicFile> file;
  if (!options.out.empty()) file.emplace(options.out);
  for (int index = 0; index < options.count; ++index) {
    const Problem problem = generate_problem(*domain, index, options.seed);
    std::string text = domain->format(problem, problem.start);
    // As many short lines as each has cells would read as one grid; a blank line keeps them apart.
    const bool apart = index > 0 && std::ssize(text) == options.count;
    if (text.find('\n') != std::string::npos) text = fmt::format("; {}\n{}\n", index + 1, text);
    if (apart) text.insert(0, "\n");
    file ? file->write(text + '\n') : say(text);
  }
  if (file) file->commit();
  return 0;
}

}  // namespace crtr::cli
