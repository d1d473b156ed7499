#pragma once

#include <stdexcept>

namespace crtr {

/// The one exception for bad input: a file, a setting or a model that cannot be used.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace crtr
