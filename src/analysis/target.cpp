#include "analysis/target.hpp"

namespace spvopt::target {

int costOf(const Instruction& instruction) {
  switch (instruction.op()) {
  // These only name registers anew.
  case Op::CompositeExtract:
  case Op::CompositeConstruct:
  case Op::CompositeInsert:
  case Op::VectorShuffle:
  case Op::Bitcast: return 0;
  // Reciprocals and transcendental functions run at a quarter of the rate.
  case Op::ExtInst:
  case Op::FDiv:
  case Op::FMod:
  case Op::FRem:
  case Op::UDiv:
  case Op::SDiv:
  case Op::UMod:
  case Op::SMod:
  case Op::SRem: return 4;
  // These are two or more vector operations.
  case Op::MatrixTimesVector:
  case Op::VectorTimesMatrix:
  case Op::MatrixTimesMatrix: return 8;
  default: return 1;
  }
}

}  // namespace spvopt::target
