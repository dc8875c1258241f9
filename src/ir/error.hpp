#pragma once

#include <stdexcept>
#include <string>

namespace spvopt {

/// The module breaks a rule of SPIR-V that the code at hand relies on.
class MalformedModule : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spvopt
