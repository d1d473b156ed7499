#pragma once

#include "commands.h"

namespace CLI {
class App;
}

// What each command takes on the command line. Parsing it fills in `options`.
namespace crtr::cli {

void define(CLI::App& command, SolveOptions& options);
void define(CLI::App& command, EvalOptions& options);
void define(CLI::App& command, TrainOptions& options);
void define(CLI::App& command, DemoOptions& options);
void define(CLI::App& command, GenerateOptions& options);
void define(CLI::App& command, VerifyOptions& options);
void define(CLI::App& command, ImportOptions& options);
void define(CLI::App& command, InfoOptions& options);
void define(CLI::App& command, EmbedOptions& options);
void define(CLI::App& command, ProgressOptions& options);
void define(CLI::App& command, ReportOptions& options);
void define(CLI::App& command, ReproduceOptions& options);

}  // namespace crtr::cli
