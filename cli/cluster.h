#pragma once

#include <optional>
#include <string>

#include "crtr/peers.h"

// The processes that mpirun or srun started. Without either there is one, and MPI is not started.
// One thread at a time may call these.
namespace crtr::cli {

/// Whether the environment says that this process is one of several.
bool has_launcher();

void join_cluster();
/// Waits for the others, and parts from them.
void leave_cluster();
/// Ends every process of the job with `status`. A process on its own carries on.
void abort_cluster(int status);

const Peers& peers();
/// `requested`, or else this process's share of the cores that it may use.
int own_threads(int requested);
/// Unlike `Peers::gather`, sleeps while it waits.
void wait_for_all();

void send_to_leader(const std::string& message);
/// The next message from `rank`, if it has come.
std::optional<std::string> receive_from(int rank);

}  // namespace crtr::cli
