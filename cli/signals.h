#pragma once

namespace crtr::cli {

/// While one lives, SIGINT and SIGTERM only set `caught_signal`.
class SignalCatcher {
 public:
  SignalCatcher();
  SignalCatcher(const SignalCatcher&) = delete;
  SignalCatcher& operator=(const SignalCatcher&) = delete;
  ~SignalCatcher();
};

/// 0 if there has been none.
int caught_signal();

/// Thrown once a signal has stopped the work, and what was done is safe.
struct Interrupted {};
/// As a shell gives it. A rank may have been stopped by another's signal.
int interrupted_status();

}  // namespace crtr::cli
