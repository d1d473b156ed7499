#include "analysis/captions.h"

#include <algorithm>

namespace crtr {

Caption caption_for(std::string_view title) {
  static const std::vector<Caption> captions{
      {"Training accuracy",
       "How often the model gave the right answer in its training task, such as picking out a "
       "state's own future among others. It shows learning, and says little about solving.",
       {"accuracy"}},
      {"Training",
       "How long each run trained. Spearman is the correlation between the order in which the "
       "model puts an episode's states and their true order: 1 is perfect, and 0 is chance. With "
       "several seeds, low and high bound the mean with 95% confidence."},
      {"Solving",
       "The share of instances solved within a budget of nodes, which are the states that the "
       "search has reached. Evaluated counts the states that the model scored, and length the "
       "moves in a plan.",
       {"solved", "95% low", "95% high", "published"}},
      {"Spearman correlation",
       "How well the model's distance to the end orders the states of episodes that it has not "
       "seen, as training goes on: 1 is the true order, and 0 is chance."},
      {"Solve rate",
       "The share of instances solved as the search may reach more states (nodes). Higher and "
       "further left is better.",
       {"solved"}},
      {"Plan lengths",
       "The share of plans with each number of moves, beside the episodes that were learnt from. "
       "Further left is shorter.",
       {"share"}},
      {"t-SNE",
       "Each dot is a state, drawn near those that the model finds alike. A model that has learnt "
       "distance sorts them by time; one that has learnt only looks keeps each trajectory apart."},
      {"Pair accuracy",
       "How often merely counting the cells that differ picks out a state's own future. Where it "
       "is high, a model can do well in training without learning distance.",
       {"accuracy"}},
      {"Progress of every episode",
       "Each panel is an episode, the worst first. The solid line is progress. The dotted line is "
       "how unlike the demonstrations a step is, in tens, and grey marks idle steps. With video, "
       "an upright line marks the step of the middle frame."},
      {"Doubtful episodes",
       "Those with a quality below a half. Success says how much an episode goes and ends as the "
       "demonstrations do, and quality lowers that for one that is slow, jerky or roundabout."},
      {"Plans",
       "The cost is a job shop's makespan, a tour's length, or a PDDL task's metric. A plan is "
       "called optimal only where the search has proved it."},
      {"Replay", "A plan that the search found. Step through it with the arrows or the slider."},
  };
  const auto found = std::ranges::find_if(
      captions, [&](const Caption& caption) { return title.starts_with(caption.title); });
  return found == captions.end() ? Caption{} : *found;
}

}  // namespace crtr
