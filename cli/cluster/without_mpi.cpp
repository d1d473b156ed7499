#include "cluster.h"
#include "core/fail.h"

namespace crtr::cli {

void join_cluster() {
  if (has_launcher()) fail("this crtr cannot share work among ranks; build with -DCRTR_MPI=ON");
}
void leave_cluster() {}
void abort_cluster(int /*status*/) {}

const Peers& peers() { return Peers::alone(); }
int own_threads(int requested) { return requested; }
void wait_for_all() {}

void send_to_leader(const std::string& /*message*/) {}
std::optional<std::string> receive_from(int /*rank*/) { return std::nullopt; }

}  // namespace crtr::cli
