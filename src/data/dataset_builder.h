#pragma once

#include <memory>

#include "crtr/dataset.h"
#include "data/spool.h"

namespace crtr {

/// Takes steps as a reader finds them, and checks each.
class DatasetBuilder {
 public:
  /// `poll` is called every few megabytes, if there is one.
  explicit DatasetBuilder(std::function<void()> poll) : poll_(std::move(poll)) {}

  const Layout& layout() const { return layout_; }
  /// Comes before any step. With categories, the values must be whole numbers below that count.
  void set_layout(const Layout& layout, std::vector<std::string> features = {});
  /// Whole steps, which continue the current episode.
  void add(std::span<const float> values);
  /// Makes the steps added since the last call an episode, if there are any.
  void end_episode();
  /// Counts `bytes` of other work towards the next poll.
  void tick(std::size_t bytes);

  /// Throws Error if there are no episodes.
  Dataset finish();

 private:
  void check_finite(std::span<const float> values) const;
  void add_cells(std::span<const float> values);

  std::function<void()> poll_;
  std::size_t since_poll_ = 0;
  Layout layout_;
  std::vector<std::string> features_;
  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>();
  std::size_t steps_ = 0;
  std::vector<std::size_t> starts_{0};
};

}  // namespace crtr
