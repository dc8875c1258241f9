#include "ir/comparison.hpp"

#include <algorithm>

namespace spvopt {
namespace {

using enum Comparison::Domain;
using enum Comparison::Outcome;

struct Row {
  Op op;
  Comparison meaning;
};
constexpr Row kComparisons[] = {
    {Op::IEqual, {AnyInteger, kEqual}},
    {Op::INotEqual, {AnyInteger, kLess | kGreater}},
    {Op::UGreaterThan, {Unsigned, kGreater}},
    {Op::SGreaterThan, {Signed, kGreater}},
    {Op::UGreaterThanEqual, {Unsigned, kGreater | kEqual}},
    {Op::SGreaterThanEqual, {Signed, kGreater | kEqual}},
    {Op::ULessThan, {Unsigned, kLess}},
    {Op::SLessThan, {Signed, kLess}},
    {Op::ULessThanEqual, {Unsigned, kLess | kEqual}},
    {Op::SLessThanEqual, {Signed, kLess | kEqual}},
    {Op::FOrdEqual, {Float, kEqual}},
    {Op::FUnordEqual, {Float, kUnordered | kEqual}},
    {Op::FOrdNotEqual, {Float, kLess | kGreater}},
    {Op::FUnordNotEqual, {Float, kUnordered | kLess | kGreater}},
    {Op::FOrdLessThan, {Float, kLess}},
    {Op::FUnordLessThan, {Float, kUnordered | kLess}},
    {Op::FOrdGreaterThan, {Float, kGreater}},
    {Op::FUnordGreaterThan, {Float, kUnordered | kGreater}},
    {Op::FOrdLessThanEqual, {Float, kLess | kEqual}},
    {Op::FUnordLessThanEqual, {Float, kUnordered | kLess | kEqual}},
    {Op::FOrdGreaterThanEqual, {Float, kGreater | kEqual}},
    {Op::FUnordGreaterThanEqual, {Float, kUnordered | kGreater | kEqual}},
};
static_assert(std::ranges::is_sorted(kComparisons, {}, &Row::op), "the opcode indexes this table");

}  // namespace

Comparison Comparison::meaningOf(Op op) {
  return kComparisons[static_cast<int>(op) - static_cast<int>(Op::IEqual)].meaning;
}

std::optional<Op> Comparison::op() const {
  for (const auto& [op, meaning] : kComparisons) {
    const bool fits = meaning.domain == domain || (meaning.domain == AnyInteger && domain != Float);
    if (fits && meaning.outcomes == outcomes) return op;
  }
  return std::nullopt;
}

}  // namespace spvopt
