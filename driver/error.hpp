#pragma once

#include <stdexcept>

namespace spvopt {

/// A failure whose message is fit to show to the user as it stands.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace spvopt
