#include "signals.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace crtr::cli {
namespace {

std::atomic<int> caught{0};

}  // namespace

SignalCatcher::SignalCatcher() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, [](int which) { caught = which; });
}

SignalCatcher::~SignalCatcher() {
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
}

int caught_signal() { return caught; }

int interrupted_status() { return 128 + (caught != 0 ? caught.load() : SIGTERM); }

}  // namespace crtr::cli
