#include "console.h"
#include "core/fail.h"
#include "crtr/data.h"
#include "crtr/estimator.h"
#include "data_inputs.h"
#include "text/strings.h"

namespace crtr::cli {

int run_embed(const EmbedOptions& options) {
  const Model model = open_model(options.model);
  if (!model.architecture.gives_embedding()) {
    fail("{}: a {} model has no embedding; use one trained by crtr or crl", options.model,
         model.learner);
  }
  const Dataset data = read_data(options.data, &model);
  Estimator estimator(model);
  within(title_of(options.data), [&] { estimator.embed({data.layout()}); });  // Checks the layout.
  std::size_t written = 0;
  write_embeddings(options.out, [&](const OnEmbedded& write) {
    for (std::size_t episode = 0; episode < data.count(); ++episode) {
      const std::size_t before = written;
      estimator.distances_to_end(
          data, episode, [&](const Observations& steps, std::span<const float> distances) {
            write({episode, written - before, distances, estimator.embed(steps)});
            written += distances.size();
          });
    }
  });
  say(fmt::format("Wrote {} to {}.", counted(written, "step"), options.out));
  return 0;
}

}  // namespace crtr::cli
