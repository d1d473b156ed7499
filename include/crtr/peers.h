#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crtr {

/// The processes that share one job. Each must make the same calls in the same order. The command
/// implements this on MPI; this base class is a process on its own.
class Peers {
 public:
  virtual ~Peers() = default;

  /// From 0, the leader, to `count() - 1`.
  virtual int rank() const { return 0; }
  virtual int count() const { return 1; }
  /// Among the peers on this machine, which take its GPUs in turn.
  virtual int local_rank() const { return 0; }

  /// Every peer's bytes, by rank.
  virtual std::vector<std::string> gather(std::string_view own) const { return {std::string(own)}; }
  /// Replaces `values` by their sums over all peers, which must be the same bits for each.
  virtual void sum(std::span<float> /*values*/) const {}

  bool leads() const { return rank() == 0; }
  static const Peers& alone() {
    static const Peers one;
    return one;
  }
};

}  // namespace crtr
