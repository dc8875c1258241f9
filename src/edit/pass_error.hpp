#pragma once

#include <stdexcept>

namespace spvopt {

/// Thrown when a pass cannot do what the user required of it, although the module is valid.
class PassError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spvopt
