#pragma once

#include "commands.h"

// Settles where each command writes, before it does any work. "-" becomes standard output, and an
// output that would replace an input, a run's file or a file of another kind is an Error.
namespace crtr::cli {

void settle_outputs(SolveOptions& options);
void settle_outputs(EvalOptions& options);
void settle_outputs(TrainOptions& options);
void settle_outputs(DemoOptions& options);
void settle_outputs(GenerateOptions& options);
/// Leaves it to the command whether a model may replace another.
void settle_outputs(ImportOptions& options);
void settle_outputs(EmbedOptions& options);
void settle_outputs(ProgressOptions& options);
void settle_outputs(ReportOptions& options);
void settle_outputs(ReproduceOptions& options);
void settle_outputs(VerifyOptions& options);
inline void settle_outputs(InfoOptions& /*options*/) {}

}  // namespace crtr::cli
