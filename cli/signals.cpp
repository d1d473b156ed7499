#include "signals.h"

#include <unistd.h>

#include <atomic>
#include <chrono>

#include "cluster.h"

namespace crtr::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::array kSignals{SIGINT, SIGTERM, SIGHUP};
/// Programs such as `timeout` send one signal twice: to the process, and then to its group.
constexpr std::chrono::milliseconds kEcho{50};

std::atomic<int> caught{0};
std::atomic<Clock::time_point> caught_at;
std::atomic<bool> from_keyboard{false};

void end_by(int number) {
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void take(int number, siginfo_t* info, void* /*context*/) {
  if (caught == 0) {
    caught_at = Clock::now();
#ifdef SI_KERNEL
    from_keyboard = info->si_code == SI_KERNEL;
#endif
    caught = number;
  } else if (number == SIGINT && Clock::now() - caught_at.load() > kEcho) {
    end_by(number);
  }
}

}  // namespace

SignalCatcher::SignalCatcher() {
  struct sigaction action{};
  action.sa_sigaction = take;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &earlier_[i]);
    if (earlier_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &action, nullptr);
  }
}

SignalCatcher::~SignalCatcher() {
  if (caught != 0) return;  // The signal's echo must not cut the way out short.
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &earlier_[i], nullptr);
}

int caught_signal() { return caught; }

int interrupted_status() {
  const bool at_terminal = from_keyboard || isatty(STDERR_FILENO) != 0;
  if (caught == SIGINT && at_terminal && cluster().count() == 1) end_by(SIGINT);
  return 128 + (caught != 0 ? caught.load() : SIGTERM);
}

}  // namespace crtr::cli
