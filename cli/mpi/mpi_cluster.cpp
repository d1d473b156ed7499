#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <thread>

#include "cluster.h"
#include "core/fail.h"

// MPI's default handler ends the job on any error, so no call's result needs a check.
namespace crtr::cli {
namespace {

int message_size(std::size_t items) {
  if (items > INT_MAX) fail("a message between ranks is over the limit of 2 GB");
  return static_cast<int>(items);
}

std::vector<std::string> gather_within(MPI_Comm group, std::string_view own) {
  int count = 0;
  MPI_Comm_size(group, &count);
  const int own_size = message_size(own.size());
  std::vector<int> sizes(count);
  MPI_Allgather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, group);
  std::vector<int> offsets{0};
  for (const int size : sizes)
    offsets.push_back(message_size(static_cast<std::size_t>(offsets.back()) + size));
  std::string joined(offsets.back(), '\0');
  MPI_Allgatherv(std::to_address(own.begin()), own_size, MPI_BYTE, joined.data(), sizes.data(),
                 offsets.data(), MPI_BYTE, group);
  std::vector<std::string> all(count);
  for (int rank = 0; rank < count; ++rank) all[rank] = joined.substr(offsets[rank], sizes[rank]);
  return all;
}

/// Equal for two processes on one machine if they may use the same cores.
std::string allowed_cores() {
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return {reinterpret_cast<const char*>(&allowed), sizeof allowed};
#endif
  return "";
}

class MpiCluster final : public Cluster {
 public:
  MpiCluster() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    if (level < MPI_THREAD_SERIALIZED) fail("this MPI library does not allow threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank_);
    const std::string cores = allowed_cores();
    sharing_cores_ = static_cast<int>(std::ranges::count(gather_within(machine, cores), cores));
    MPI_Comm_free(&machine);
  }

  int rank() const override { return rank_; }
  int count() const override { return count_; }
  int local_rank() const override { return local_rank_; }
  int sharing_cores() const override { return sharing_cores_; }

  std::vector<std::string> gather(std::string_view own) const override {
    return gather_within(MPI_COMM_WORLD, own);
  }
  void sum(std::span<float> values) const override {
    MPI_Allreduce(MPI_IN_PLACE, values.data(), message_size(values.size()), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
  }

  void wait_for_all() const override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0;)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }

  void send_to_leader(const std::string& message) const override {
    MPI_Send(message.data(), message_size(message.size()), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  }

  std::optional<std::string> receive_from(int rank) const override {
    int come = 0;
    MPI_Status status;
    MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &come, &status);
    if (come == 0) return std::nullopt;
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string message(size, '\0');
    MPI_Recv(message.data(), size, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return message;
  }

  void leave() const override {
    wait_for_all();
    MPI_Finalize();
  }
  void abort(int status) const override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  int rank_ = 0;
  int count_ = 1;
  int local_rank_ = 0;
  int sharing_cores_ = 1;
};

}  // namespace
}  // namespace crtr::cli

const crtr::cli::Cluster* crtr_join_mpi() {
  static const crtr::cli::MpiCluster cluster;
  return &cluster;
}
