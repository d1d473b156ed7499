#pragma once

#include <functional>
#include <stdexcept>

#include "crtr/error.h"

namespace crtr::fuzz {

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

/// Whether `action` ended without an Error.
inline bool accepts(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    return false;
  }
  return true;
}

}  // namespace crtr::fuzz
