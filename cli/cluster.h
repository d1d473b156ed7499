#pragma once

#include <optional>
#include <string>

#include "crtr/peers.h"

namespace crtr::cli {

/// The processes that mpirun or srun started. This base class is a process on its own. One thread
/// at a time may use it.
class Cluster : public Peers {
 public:
  /// The ranks on this machine that may use the same cores as this one, itself included.
  virtual int sharing_cores() const { return 1; }
  /// Unlike `gather`, sleeps while it waits.
  virtual void wait_for_all() const {}

  virtual void send_to_leader(const std::string& /*message*/) const {}
  /// The next message from `rank`, if it has come.
  virtual std::optional<std::string> receive_from(int /*rank*/) const { return std::nullopt; }

  /// Waits for the others, and parts from them.
  virtual void leave() const {}
  /// Ends every process of the job with `status`. A process on its own carries on.
  virtual void abort(int /*status*/) const {}
};

/// Loads and starts MPI, but only if the environment says that this process is one of several.
/// Throws Error if MPI then finds no others.
void join_cluster();
const Cluster& cluster();

/// `requested`, or else this process's share of the cores that it may use.
int own_threads(int requested);

}  // namespace crtr::cli

/// The entry point of the command's MPI library. The result lasts as long as the process.
extern "C" const crtr::cli::Cluster* crtr_join_mpi();
