#include "ir/comparison.hpp"

namespace spvopt {
namespace {

using enum Comparison::Domain;
using enum Comparison::Outcome;

constexpr struct {
  Op op;
  Comparison meaning;
} kComparisons[] = {
    {Op::IEqual, {AnyInteger, kEqual}},
    {Op::INotEqual, {AnyInteger, kLess | kGreater}},
    {Op::ULessThan, {Unsigned, kLess}},
    {Op::ULessThanEqual, {Unsigned, kLess | kEqual}},
    {Op::UGreaterThan, {Unsigned, kGreater}},
    {Op::UGreaterThanEqual, {Unsigned, kGreater | kEqual}},
    {Op::SLessThan, {Signed, kLess}},
    {Op::SLessThanEqual, {Signed, kLess | kEqual}},
    {Op::SGreaterThan, {Signed, kGreater}},
    {Op::SGreaterThanEqual, {Signed, kGreater | kEqual}},
    {Op::FOrdEqual, {Float, kEqual}},
    {Op::FOrdNotEqual, {Float, kLess | kGreater}},
    {Op::FOrdLessThan, {Float, kLess}},
    {Op::FOrdLessThanEqual, {Float, kLess | kEqual}},
    {Op::FOrdGreaterThan, {Float, kGreater}},
    {Op::FOrdGreaterThanEqual, {Float, kGreater | kEqual}},
    {Op::FUnordEqual, {Float, kUnordered | kEqual}},
    {Op::FUnordNotEqual, {Float, kUnordered | kLess | kGreater}},
    {Op::FUnordLessThan, {Float, kUnordered | kLess}},
    {Op::FUnordLessThanEqual, {Float, kUnordered | kLess | kEqual}},
    {Op::FUnordGreaterThan, {Float, kUnordered | kGreater}},
    {Op::FUnordGreaterThanEqual, {Float, kUnordered | kGreater | kEqual}},
};

}  // namespace

std::optional<Comparison> Comparison::of(Op op) {
  if (op < Op::IEqual || op > Op::FUnordGreaterThanEqual) return std::nullopt;
  for (const auto& row : kComparisons) {
    if (row.op == op) return row.meaning;
  }
  return std::nullopt;
}

std::optional<Op> Comparison::op() const {
  for (const auto& [op, meaning] : kComparisons) {
    const bool fits = meaning.domain == domain || (meaning.domain == AnyInteger && domain != Float);
    if (fits && meaning.outcomes == outcomes) return op;
  }
  return std::nullopt;
}

}  // namespace spvopt
