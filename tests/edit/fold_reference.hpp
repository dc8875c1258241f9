// What the scalar operations mean, in the host's own integer and float types. It shares no code with the folder.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <type_traits>

#include "ir/spirv.hpp"

namespace spvopt::test {

/// Nothing stands for an undefined result.
using Reference = std::optional<uint64_t>;

template <class U>
Reference referenceInteger(Op op, U a, U b) {
  using S = std::make_signed_t<U>;
  const auto sa = static_cast<S>(a);
  const auto sb = static_cast<S>(b);
  const bool badDivision = sb == 0 || (sb == -1 && sa == std::numeric_limits<S>::min());
  const bool badShift = b >= std::numeric_limits<U>::digits;
  const auto wrap = [](auto value) { return Reference(static_cast<U>(value)); };
  switch (op) {
  case Op::IAdd: return wrap(a + b);
  case Op::ISub: return wrap(a - b);
  case Op::IMul: return wrap(uint64_t{a} * b);
  case Op::SNegate: return wrap(~a + 1U);
  case Op::Not: return wrap(~a);
  case Op::BitCount: return std::popcount(a);
  case Op::UDiv: return b == 0 ? Reference() : wrap(a / b);
  case Op::UMod: return b == 0 ? Reference() : wrap(a % b);
  case Op::SDiv: return badDivision ? Reference() : wrap(sa / sb);
  case Op::SRem: return badDivision ? Reference() : wrap(sa % sb);
  case Op::SMod: return badDivision ? Reference() : wrap(sa % sb + (sa % sb != 0 && (sa < 0) != (sb < 0) ? sb : 0));
  case Op::ShiftLeftLogical: return badShift ? Reference() : wrap(uint64_t{a} << b);
  case Op::ShiftRightLogical: return badShift ? Reference() : wrap(a >> b);
  case Op::ShiftRightArithmetic: return badShift ? Reference() : wrap(sa >> b);
  case Op::BitwiseAnd: return a & b;
  case Op::BitwiseOr: return a | b;
  case Op::BitwiseXor: return a ^ b;
  case Op::IEqual: return a == b;
  case Op::INotEqual: return a != b;
  case Op::ULessThan: return a < b;
  case Op::ULessThanEqual: return a <= b;
  case Op::UGreaterThan: return a > b;
  case Op::UGreaterThanEqual: return a >= b;
  case Op::SLessThan: return sa < sb;
  case Op::SLessThanEqual: return sa <= sb;
  case Op::SGreaterThan: return sa > sb;
  case Op::SGreaterThanEqual: return sa >= sb;
  default: throw std::logic_error("no reference for this integer operation");
  }
}

inline Reference referenceBool(Op op, bool a, bool b) {
  switch (op) {
  case Op::LogicalAnd: return a && b;
  case Op::LogicalOr: return a || b;
  case Op::LogicalEqual: return a == b;
  case Op::LogicalNotEqual: return a != b;
  case Op::LogicalNot: return !a;
  default: throw std::logic_error("no reference for this boolean operation");
  }
}

inline Reference referenceFloat(Op op, float a, float b) {
  // Which NaN comes out is not specified.
  const auto bits = [](float x) {
    return std::bit_cast<uint32_t>(x == x ? x : std::numeric_limits<float>::quiet_NaN());
  };
  switch (op) {
  case Op::FAdd: return bits(a + b);
  case Op::FSub: return bits(a - b);
  case Op::FMul: return bits(a * b);
  case Op::FDiv: return bits(a / b);
  case Op::FNegate: return bits(-a);
  case Op::FOrdEqual: return a == b;
  case Op::FOrdNotEqual: return a < b || a > b;
  case Op::FOrdLessThan: return a < b;
  case Op::FOrdLessThanEqual: return a <= b;
  case Op::FOrdGreaterThan: return a > b;
  case Op::FOrdGreaterThanEqual: return a >= b;
  case Op::FUnordEqual: return !(a < b || a > b);
  case Op::FUnordNotEqual: return a != b;
  case Op::FUnordLessThan: return !(a >= b);
  case Op::FUnordLessThanEqual: return !(a > b);
  case Op::FUnordGreaterThan: return !(a <= b);
  case Op::FUnordGreaterThanEqual: return !(a < b);
  default: throw std::logic_error("no reference for this float operation");
  }
}

inline Reference referenceOfWidth(Op op, uint32_t width, uint64_t a, uint64_t b) {
  if (width == 8) return referenceInteger<uint8_t>(op, a, b);
  if (width == 16) return referenceInteger<uint16_t>(op, a, b);
  return width == 32 ? referenceInteger<uint32_t>(op, a, b) : referenceInteger<uint64_t>(op, a, b);
}

}  // namespace spvopt::test
