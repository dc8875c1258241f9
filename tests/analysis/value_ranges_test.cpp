#include "analysis/indexed_stores.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

constexpr uint32_t kWidth = 4;

bool holds(const IntegerRange& range, uint64_t value) {
  return range.min <= value && value <= range.max && (value & range.knownZeros) == 0;
}

struct Sample {
  IntegerRange range;
  std::vector<uint64_t> values;
};

/// Ranges of 4-bit integers around the ends and the sign bit, with and without a known zero.
std::vector<Sample> samples() {
  std::vector<Sample> all;
  for (const uint64_t min : {0, 1, 2, 4, 7, 8, 15}) {
    for (const uint64_t max : {0, 1, 2, 3, 4, 7, 8, 12, 15}) {
      for (const uint64_t zeros : {0, 2}) {
        Sample sample{{kWidth, min, max, zeros}, {}};
        for (uint64_t value = min; value <= max; ++value) {
          if ((value & zeros) == 0) sample.values.push_back(value);
        }
        if (!sample.values.empty()) all.push_back(sample);
      }
    }
  }
  return all;
}

/// Returns nullopt where the result is undefined.
std::optional<uint64_t> evaluate(Op op, uint64_t a, uint64_t b) {
  const int64_t x = asSigned(a, kWidth);
  const int64_t y = asSigned(b, kWidth);
  switch (op) {
  case Op::IAdd: return a + b;
  case Op::ISub: return a - b;
  case Op::IMul: return a * b;
  case Op::BitwiseAnd: return a & b;
  case Op::BitwiseOr: return a | b;
  case Op::BitwiseXor: return a ^ b;
  case Op::ShiftLeftLogical: return b < kWidth ? std::optional(a << b) : std::nullopt;
  case Op::ShiftRightLogical: return b < kWidth ? std::optional(a >> b) : std::nullopt;
  case Op::ShiftRightArithmetic: return b < kWidth ? std::optional<uint64_t>(x >> b) : std::nullopt;
  default: break;
  }
  if (b == 0) return std::nullopt;
  if (op == Op::UDiv || op == Op::UMod) return op == Op::UDiv ? a / b : a % b;
  return op == Op::SDiv ? x / y : op == Op::SRem ? x % y : (x % y + y) % y;
}

TEST_CASE("the range of a result holds every value that the operation gives", "[analysis]") {
  const Op op =
      GENERATE(Op::IAdd, Op::ISub, Op::IMul, Op::BitwiseAnd, Op::BitwiseOr, Op::BitwiseXor, Op::UDiv, Op::SDiv,
               Op::UMod, Op::SRem, Op::SMod, Op::ShiftLeftLogical, Op::ShiftRightLogical, Op::ShiftRightArithmetic);
  Module module;
  Type* type = intType(module, kWidth, false);
  Instruction* left = scalarConstant(module, type, 0);
  const Instruction* operation = module.create(op, type, {left, scalarConstant(module, type, 1)});
  const std::vector<Sample> all = samples();
  int bounded = 0;
  int wrong = 0;
  for (const Sample& a : all) {
    for (const Sample& b : all) {
      const IntegerRange range =
          rangeOfResult(*operation, [&](const Instruction* operand) { return operand == left ? a.range : b.range; });
      bounded += range.isNonNegative() ? 1 : 0;
      for (const uint64_t x : a.values) {
        for (const uint64_t y : b.values) {
          const std::optional<uint64_t> result = evaluate(op, x, y);
          wrong += result && !holds(range, *result & onesOf(kWidth)) ? 1 : 0;
        }
      }
    }
  }
  CHECK(bounded > 50);
  CHECK(wrong == 0);
}

TEST_CASE("ranges allow every outcome that a comparison has, and keep every value that passes it", "[analysis]") {
  const Comparison comparison = *Comparison::of(GENERATE(Op::IEqual, Op::INotEqual, Op::ULessThan, Op::ULessThanEqual,
                                                         Op::UGreaterThan, Op::UGreaterThanEqual, Op::SLessThan,
                                                         Op::SLessThanEqual, Op::SGreaterThan, Op::SGreaterThanEqual));
  const uint32_t signedWidth = comparison.domain == Comparison::Domain::Signed ? kWidth : 64;
  const std::vector<Sample> all = samples();
  int wrong = 0;
  for (const Sample& a : all) {
    for (const Sample& b : all) {
      const Comparison possible{comparison.domain, a.range.outcomesAgainst(b.range, comparison.domain)};
      const IntegerRange passing = a.range.assuming(comparison, b.range);
      for (const uint64_t x : a.values) {
        for (const uint64_t y : b.values) {
          const int64_t left = asSigned(x, signedWidth);
          const int64_t right = asSigned(y, signedWidth);
          wrong += !possible.holdsFor(left, right) || (comparison.holdsFor(left, right) && !holds(passing, x)) ? 1 : 0;
        }
      }
    }
  }
  CHECK(wrong == 0);
}

using Bounds = std::pair<uint64_t, uint64_t>;

/// The range of the index of the first store, after a walk down the dominator tree to that store.
Bounds boundsOfIndex(const std::string& body) {
  IndexedStores kernel(body);
  const Block* store = kernel.stores.at(0)->block();
  const auto flow = controlFlowOf(kernel.function);
  for (const Block* block : flow->dominatorOrder()) {
    kernel.ranges.enter(block);
    if (block == store) break;
  }
  const IntegerRange range = kernel.ranges.rangeIn(store, kernel.index(0));
  return {range.min, range.max};
}

TEST_CASE("a range follows from operations, ids, loops and dominating conditions", "[analysis]") {
  constexpr Bounds kAny{0, 0xFFFFFFFF};
  CHECK(boundsOfIndex("a[n] = 0;") == kAny);
  CHECK(boundsOfIndex("a[min(n, 7u) * 4u + m % 3u + 1u] = 0;") == Bounds{1, 31});
  CHECK(boundsOfIndex("a[gl_LocalInvocationIndex / 8u] = 0;") == Bounds{0, 7});
  CHECK(boundsOfIndex("for (uint i = 9u; i > 2u; --i) a[i] = 0;") == Bounds{3, 9});
  CHECK(boundsOfIndex("a[gl_LocalInvocationID.x - 1u] = 0;") == kAny);
  CHECK(boundsOfIndex("if (n < 5u) a[2u * n + 1u] = 0;") == Bounds{1, 9});
  CHECK(boundsOfIndex("if (9u > m) if (n < m) if (n != 0u) a[n] = 0;") == Bounds{1, 7});
  CHECK(boundsOfIndex("if (n < 5u) return; a[n] = 0;") == Bounds{5, 0xFFFFFFFF});
  CHECK(boundsOfIndex("if (n < 5u) m = 1u; a[n] = m;") == kAny);
}

/// What is known of the condition of the last branch before the first store.
std::optional<bool> decideCheck(const std::string& body) {
  IndexedStores kernel(body);
  const auto flow = controlFlowOf(kernel.function);
  const Block* check = flow->immediateDominator(kernel.stores.at(0)->block());
  for (const Block* block : flow->dominatorOrder()) {
    kernel.ranges.enter(block);
    if (block == check) break;
  }
  return kernel.ranges.decideIn(check, check->terminator()->operand(0));
}

TEST_CASE("a comparison is decided by loops, by earlier comparisons and by arithmetic", "[analysis]") {
  const std::string code = GENERATE(
      "for (uint i = 0u; i < 16u; ++i) if (i + 1u < 17u)",
      "for (uint i = 0u; i != 4u; ++i) for (uint j = 0u; j < 4u; ++j) if (16u > i * 4u + j)",
      "for (uint i = 0u, k = 3u; i < 4u; ++i, k += 2u) if (k < 10u)",
      "for (int i = 0, end = int(n); i < end; ++i) if (i >= 0)",
      "if (m >= 16u) for (uint i = 0u; i < 16u; ++i) if (i < m)", "if (n >= 16u) if (m >= n) if (15u < m)",
      "if (m >= n) for (uint i = 0u; i < n; ++i) if (i < m)",
      "if (n <= m) for (uint i = n; 0u < i; --i) if (i - 1u < m)", "if (n < 9u) if (n + 3u < m) if (n + 1u < m)",
      "if (n < m) if (n + 1u <= m)", "if (n < m) if (n / 3u != m)", "if (m != 0u) if (n % m < m)",
      "if (m > 0u) if ((n & (m - 1u)) < m)", "if (m > 0u) if (min(n, m - 1u) < m)", "if (mix(m, n, n < m) <= m)",
      "if (gl_LocalInvocationID.x < 16u)");
  CAPTURE(code);
  CHECK(decideCheck(code + " a[0] = 0;") == true);
}

TEST_CASE("a comparison that cannot hold is decided too", "[analysis]") {
  CHECK(decideCheck("if (n <= m) for (uint i = 0u; i < n; ++i) if (m <= i) a[0] = 0;") == false);
  CHECK(decideCheck("for (uint i = 0u; i < 16u; ++i) if (i == 16u) a[0] = 0;") == false);
}

TEST_CASE("a comparison stays open where a value may wrap, be negative or be one too large", "[analysis]") {
  const std::string code = GENERATE(
      "for (uint i = 0u; i < 16u; ++i) if (i + 1u < 16u)", "for (uint i = 0u; i < 16u; ++i) if (i - 1u < 16u)",
      "for (int i = 0, end = int(n); i <= end; ++i) if (i >= 0)", "for (uint i = 4u; i < n; i += 2u) if (i >= 4u)",
      "for (uint i = n; i > 0u; i -= 2u) if (i <= n)", "if (n <= m) for (uint i = 0u; i <= n; ++i) if (i < m)",
      "if (n + 3u < m) if (n < m)", "if (n < m) if (n + 1u < m)", "if (n < m - 1u) if (n < m)",
      "if (int(n) < int(m)) if (n < m)", "if (n < m) if (int(n) < int(m))", "if (n % m < m)", "if (min(n, m - 1u) < m)",
      "if (mix(n, m, n < m) <= m)", "if (gl_LocalInvocationID.x < 15u)");
  CAPTURE(code);
  CHECK(decideCheck(code + " a[0] = 0;") == std::nullopt);
}

TEST_CASE("known bits pass through masks and shifts", "[analysis]") {
  const IndexedStores kernel("a[(n & 12u) << 4 | (m >> 30)] = 0;");
  CHECK(~rangeOf(kernel.index(0)).knownZeros == 0xC3);
}

}  // namespace
}  // namespace spvopt::test
