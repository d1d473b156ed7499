#pragma once

#include <array>
#include <csignal>

namespace crtr::cli {

/// While one lives, SIGINT, SIGTERM and SIGHUP only set `caught_signal`, unless the process was
/// started to ignore them. A second Ctrl-C ends it at once.
class SignalCatcher {
 public:
  SignalCatcher();
  SignalCatcher(const SignalCatcher&) = delete;
  SignalCatcher& operator=(const SignalCatcher&) = delete;
  ~SignalCatcher();

 private:
  std::array<struct sigaction, 3> earlier_{};
};

/// 0 if there has been none.
int caught_signal();

/// Thrown once a signal has stopped the work, and what was done is safe.
struct Interrupted {};

/// As a shell gives it. A rank may have been stopped by another's signal. After Ctrl-C at a
/// terminal this ends the process by that signal instead, since only then does a shell's loop end.
int interrupted_status();

}  // namespace crtr::cli
