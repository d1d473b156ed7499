#include "console.h"
#include "core/fail.h"
#include "crtr/data.h"
#include "crtr/estimator.h"
#include "inputs.h"

namespace crtr::cli {

int run_embed(const EmbedOptions& options) {
  const Model model = open_model(options.model);
  if (model.architecture.head != Head::embedding) {
    fail("{}: a {} model has no embedding; use one trained by crtr or crl", options.model,
         model.learner);
  }
  const Trajectories data = read_data(options.data, model.features);
  Estimator estimator(model);
  const std::vector<float> distances =
      within(options.data, [&] { return estimator.distances_to_end(data); });
  write_embeddings(data, distances, estimator.embed(data.steps), options.out);
  say(fmt::format("Wrote {} steps to {}.", distances.size(), options.out));
  return 0;
}

}  // namespace crtr::cli
