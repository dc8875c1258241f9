#pragma once

#include "ir/error.hpp"

namespace spvopt {

/// The module has a version, an opcode, an enumerant or an extended instruction that the grammar lacks. It may well be
/// valid and merely newer, but without the grammar its ids cannot be told from its literals.
class UnknownWord : public MalformedModule {
 public:
  using MalformedModule::MalformedModule;
};

}  // namespace spvopt
