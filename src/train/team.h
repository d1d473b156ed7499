#pragma once

#include <optional>

#include "crtr/peers.h"
#include "train/run_folder.h"

namespace crtr {

/// What a process proposes for the next step, and what all then do.
struct Orders {
  double learning_rate = 0;
  bool finished = false;
  bool stop = false;
  bool compare_weights = false;
  bool has_batch = false;
  bool search = false;  ///< For a round, where the run teaches itself.
};

/// The peers of a training run: keeps them in step, and times their messages.
class Team final : public Peers {
 public:
  explicit Team(const Peers& peers) : peers_(peers) {}

  int rank() const override { return peers_.rank(); }
  int count() const override { return peers_.count(); }
  int local_rank() const override { return peers_.local_rank(); }
  std::vector<std::string> gather(std::string_view own) const override;
  void sum(std::span<float> values) const override;
  /// Spent in those two since the last call, waiting for slower peers included.
  double take_seconds();

  /// The leader's orders, since only its clock counts; but any peer may stop the run, or
  /// hold up the step.
  Orders agree(const Orders& own) const;
  /// The leader's checkpoint.
  std::optional<Checkpoint> share(std::optional<Checkpoint> checkpoint) const;
  /// Throws Error, saying that a rank has `difference`, unless all give the same `value`.
  void check_same(std::string_view value, std::string_view difference) const;

 private:
  const Peers& peers_;
  mutable double seconds_ = 0;
};

}  // namespace crtr
