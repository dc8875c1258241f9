#pragma once

#include <stdexcept>

namespace spvopt {

/// A pass cannot do what the user required of it. The module itself is fine.
class PassError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spvopt
