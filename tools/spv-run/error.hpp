#pragma once

#include <stdexcept>

namespace spvrun {

/// Why a module could not be run: bad input, a missing device feature or a failure of the driver.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spvrun
