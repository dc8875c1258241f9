#include "edit/fold/fold.hpp"

#include <cmath>
#include <numeric>

#include "edit/builder.hpp"
#include "edit/fold/numbers.hpp"
#include "fold_reference.hpp"
#include "ir/constants.hpp"
#include "ir/grammar.hpp"
#include "ir/types.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

using Ops = std::vector<Op>;
using Values = std::vector<Instruction*>;
using Samples = std::vector<uint64_t>;

Ops range(Op first, Op last) {
  Ops ops;
  for (auto code = static_cast<unsigned>(first); code <= static_cast<unsigned>(last); ++code)
    ops.push_back(static_cast<Op>(code));
  return ops;
}

Ops operator+(Ops a, const Ops& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

const Ops kIntegerOps =
    Ops{Op::SNegate, Op::IAdd, Op::ISub, Op::IMul, Op::UDiv, Op::SDiv, Op::UMod, Op::SRem, Op::SMod} +
    range(Op::ShiftRightLogical, Op::Not);
const Ops kIntegerComparisons = range(Op::IEqual, Op::SLessThanEqual);
const Ops kFloatOps = {Op::FNegate, Op::FAdd, Op::FSub, Op::FMul, Op::FDiv};
const Ops kFloatComparisons = range(Op::FOrdEqual, Op::FUnordGreaterThanEqual);
const Ops kBoolOps = range(Op::LogicalEqual, Op::LogicalNot);

bool isUnary(Op op) {
  return op == Op::SNegate || op == Op::Not || op == Op::BitCount || op == Op::FNegate || op == Op::LogicalNot;
}

Samples edgesOf(uint32_t width) {
  const uint64_t sign = uint64_t{1} << (width - 1);
  const uint64_t ones = sign | (sign - 1);
  return {0, 1, 3, width - 1, sign - 1, sign, ones - 3, ones};
}

/// All values at 8 bits, and those at the edges otherwise.
Samples samplesOf(uint32_t width) {
  Samples samples(width == 8 ? 256 : 0);
  std::iota(samples.begin(), samples.end(), 0);
  return width == 8 ? samples : edgesOf(width);
}

Samples bitsOf(std::initializer_list<float> floats) {
  Samples samples;
  for (const float value : floats) samples.push_back(std::bit_cast<uint32_t>(value));
  return samples;
}

/// A function of two unknown values, x and y, in which to build expressions.
struct Bench {
  explicit Bench(std::initializer_list<Capability> capabilities = {Capability::Int8, Capability::Int16,
                                                                   Capability::Float16}) {
    for (const Capability capability : capabilities) {
      module.add(Section::Capabilities, module.create(Op::Capability, nullptr, {Literal(capability)}));
    }
    block = module.create(Op::Function, voidType(module), {})->asFunction()->addBlock();
  }

  /// x, y and these constants.
  Values leaves(Type* type, const Samples& constants) {
    x = module.create(Op::FunctionParameter, type, {});
    y = module.create(Op::FunctionParameter, type, {});
    Values values{x, y};
    for (const uint64_t bits : constants) values.push_back(scalarConstant(module, type, bits));
    return values;
  }

  Type* resultType(Op op, const Instruction* a) {
    return opClass(op) == OpClass::Logical ? boolType(module) : a->type();
  }

  Instruction* emit(Op op, Instruction* a, Instruction* b) {
    const std::array<Operand, 2> operands{a, b};
    return Builder::atEnd(block).emit(op, resultType(op, a), std::span(operands).first(isUnary(op) ? 1 : 2));
  }

  Reference evaluate(Op op, Type* type, Operands operands) {
    const Instruction* result = Folder(module).evaluate(op, type, operands, nullptr);
    return result ? constantBits(result) : Reference();
  }

  Reference interpret(const Instruction* value, uint64_t xBits, uint64_t yBits) const {
    if (value == x || value == y) return value == x ? xBits : yBits;
    if (!value->block()) return constantBits(value);
    const Instruction* first = value->operand(0);
    const Reference a = interpret(first, xBits, yBits);
    if (a && value->is(Op::Select)) return interpret(value->operand(*a != 0 ? 1 : 2), xBits, yBits);
    const Reference b = value->operandCount() > 1 ? interpret(value->operand(1), xBits, yBits) : 0;
    if (!a || !b) return {};
    if (first->type()->isBool()) return referenceBool(value->op(), *a != 0, *b != 0);
    if (first->type()->isInt()) return referenceOfWidth(value->op(), first->type()->width(), *a, *b);
    return referenceFloat(value->op(), std::bit_cast<float>(static_cast<uint32_t>(*a)),
                          std::bit_cast<float>(static_cast<uint32_t>(*b)));
  }

  std::string describe(const Instruction* value) const {
    if (!value->block()) return value == x ? "x" : value == y ? "y" : std::to_string(constantBits(value).value_or(0));
    std::string text = "(" + std::string(opName(value->op()));
    for (const Instruction* operand : value->values()) text += " " + describe(operand);
    return text + ")";
  }

  bool uses(const Instruction* value, const Instruction* leaf) const {
    for (const Instruction* operand : value->values()) {
      if (uses(operand, leaf)) return true;
    }
    return value == leaf;
  }

  /// Simplifies a copy of `original`, and checks that the result is settled and means the same. Returns whether any
  /// rule applied.
  bool checkRules(Instruction* original) {
    Folder folder(module);
    Instruction* copy = Builder::atEnd(block).emit(original->op(), original->type(), original->operands());
    Instruction* result = folder.simplify(copy);
    if (!result) return false;
    if (result == copy && folder.simplify(copy)) FAIL(describe(original) << " does not settle");
    const Samples unused{0};
    for (const uint64_t a : uses(original, x) ? xs : unused) {
      for (const uint64_t b : uses(original, y) ? ys : unused) {
        const Reference wanted = interpret(original, a, b);
        if (!wanted || interpret(result, a, b) == wanted) continue;
        FAIL(describe(original) << " is not " << describe(result) << " for x = " << a << ", y = " << b);
      }
    }
    ++rewrites;
    return true;
  }

  /// Checks each `op(a, b)` and `op(b, a)`, and returns those that stay as they are.
  Values combine(const Ops& ops, const Values& as, const Values& bs) {
    Values settled;
    for (const Op op : ops) {
      for (Instruction* a : as) {
        for (Instruction* b : bs) {
          for (Instruction* expression : {emit(op, a, b), isUnary(op) ? nullptr : emit(op, b, a)}) {
            if (expression && !checkRules(expression)) settled.push_back(expression);
          }
          if (isUnary(op)) break;
        }
      }
    }
    return settled;
  }

  Module module;
  Block* block = nullptr;
  Instruction* x = nullptr;
  Instruction* y = nullptr;
  Samples xs;
  Samples ys;
  size_t rewrites = 0;
};

TEST_CASE("integer constants fold to what the host computes", "[fold]") {
  const uint32_t width = GENERATE(8, 16, 32, 64);
  Bench bench;
  Folder folder(bench.module);
  const Samples samples = samplesOf(width);
  const Values constants = bench.leaves(intType(bench.module, width, width != 32), samples);
  size_t wrong = 0;
  for (const Op op : kIntegerOps + kIntegerComparisons + Ops{Op::BitCount}) {
    Type* type = bench.resultType(op, bench.x);
    for (size_t i = 0; i < samples.size(); ++i) {
      for (size_t j = 0; j < (isUnary(op) ? 1 : samples.size()); ++j) {
        const Instruction* result = folder.evaluate(op, type, {constants[2 + i], constants[2 + j]}, nullptr);
        const Reference wanted = referenceOfWidth(op, width, samples[i], samples[j]);
        if ((result ? constantBits(result) : Reference()) != wanted && wrong++ == 0) {
          FAIL_CHECK(opName(op) << " of " << samples[i] << " and " << samples[j] << " at " << width << " bits");
        }
      }
    }
  }
  CHECK(wrong == 0);
}

TEST_CASE("integer rules keep the value of every expression of two operations", "[fold]") {
  const uint32_t width = GENERATE(8, 16, 32, 64);
  Bench bench;
  const Values leaves = bench.leaves(intType(bench.module, width, false), edgesOf(width));
  bench.xs = samplesOf(width);
  bench.ys = {0, 5, edgesOf(width).back()};
  const Values inner = bench.combine(kIntegerOps, {bench.x}, leaves);
  bench.combine(kIntegerOps + kIntegerComparisons, inner, leaves);
  bench.combine({Op::IAdd, Op::ISub}, inner, inner);
  CHECK(bench.rewrites > 10000);
}

TEST_CASE("boolean and select rules keep the value of comparisons", "[fold]") {
  const bool onFloats = GENERATE(false, true);
  Bench bench;
  bench.xs = bench.ys = onFloats ? bitsOf({-1, 1, NAN}) : Samples{0, 1, 127, 128, 255};
  Type* type = onFloats ? floatType(bench.module, 32) : intType(bench.module, 8, false);
  const Values leaves = bench.leaves(type, {bench.xs[0], bench.xs[1]});
  const Ops& comparisons = onFloats ? kFloatComparisons : kIntegerComparisons;
  Values conditions = bench.combine(comparisons, {bench.x}, {bench.x, bench.y, leaves[3]});
  conditions.push_back(bench.emit(Op::LogicalNot, conditions.back(), nullptr));
  const Values few{conditions.front(), conditions.back(), boolConstant(bench.module, false),
                   boolConstant(bench.module, true)};
  bench.combine(kBoolOps, conditions, conditions);
  bench.combine(kBoolOps, bench.combine(kBoolOps, few, conditions), few);
  for (Instruction* condition : conditions) {
    for (const Values& arms : {leaves, few}) {
      for (size_t pair = 0; pair < 16; ++pair) {
        Instruction* select = Builder::atEnd(bench.block).select(condition, arms[pair / 4], arms[pair % 4]);
        if (!bench.checkRules(select) && select->type() == type) bench.combine(comparisons, {select}, {leaves[3]});
      }
    }
  }
  CHECK(bench.rewrites > 1000);
}

TEST_CASE("float rules keep every bit, also of zeros and infinities", "[fold]") {
  Bench bench;
  const Values leaves = bench.leaves(floatType(bench.module, 32), bitsOf({0.0F, -0.0F, 1, -1, 3, 0.1F}));
  bench.xs = bench.ys = bitsOf({0.0F, -0.0F, 1, -3, 0.7F, 3e38F, -INFINITY, NAN});
  bench.combine(kFloatOps + kFloatComparisons, leaves, leaves);
  const Values inner = bench.combine(kFloatOps, {bench.x, bench.y}, leaves);
  bench.combine(kFloatOps, inner, leaves);
  bench.combine(kFloatOps, bench.combine({Op::FNegate}, {bench.x}, leaves), inner);
  CHECK(bench.rewrites > 1000);
}

TEST_CASE("16-bit floats decode exactly and round to even", "[fold]") {
  size_t wrong = 0;
  for (uint64_t bits = 0; bits < 0x7C00; ++bits) {
    const auto exponent = static_cast<int>(bits / 1024);
    const double step = std::pow(2.0, std::max(exponent, 1) - 25);
    const double value = static_cast<double>(bits % 1024 + (exponent > 0 ? 1024 : 0)) * step;
    wrong += fold::decodeFloat(bits, 16) != value || fold::encodeFloat(-value, 16) != (bits | 0x8000);
    wrong +=
        fold::encodeFloat(value + step * 0.49, 16) != bits || fold::encodeFloat(value + step * 0.51, 16) != bits + 1;
    wrong += fold::encodeFloat(value + step * 0.5, 16) != bits + bits % 2;
  }
  CHECK(wrong == 0);
}

TEST_CASE("floats that devices disagree on are not folded", "[fold]") {
  const auto fold = [](Bench&& bench, Op op, uint64_t a, uint64_t b) {
    Type* half = floatType(bench.module, 16);
    return bench.evaluate(op, half, {scalarConstant(bench.module, half, a), scalarConstant(bench.module, half, b)});
  };
  constexpr uint64_t kOne = 0x3C00, kThree = 0x4200, kThird = 0x3555, kLargest = 0x7BFF, kSmallestNormal = 0x0400;
  CHECK(fold(Bench(), Op::FDiv, kOne, kThree) == kThird);
  CHECK_FALSE(fold(Bench(), Op::FDiv, kOne, 0));
  CHECK_FALSE(fold(Bench(), Op::FMul, kLargest, kThree));
  CHECK_FALSE(fold(Bench(), Op::FDiv, kSmallestNormal, kThree));
  CHECK_FALSE(fold(Bench(), Op::FMul, kSmallestNormal - 1, kLargest));
  CHECK_FALSE(fold(Bench({Capability::Float16, Capability::RoundingModeRTZ}), Op::FDiv, kOne, kThree));
  CHECK_FALSE(fold(Bench({Capability::StorageBuffer16BitAccess}), Op::FAdd, kOne, kOne));
}

TEST_CASE("conversions fold only within the range of their result", "[fold]") {
  Bench bench;
  Module& module = bench.module;
  Type* f32 = floatType(module, 32);
  const auto convert = [&](Op op, Type* type, float value) {
    return bench.evaluate(op, type, {scalarConstant(module, f32, std::bit_cast<uint32_t>(value))});
  };
  CHECK(convert(Op::ConvertFToS, intType(module, 8, true), -128.9F) == 0x80);
  CHECK(convert(Op::ConvertFToU, intType(module, 8, false), 255.9F) == 255);
  CHECK(convert(Op::ConvertFToU, intType(module, 64, false), 0x1p63F) == uint64_t{1} << 63);
  CHECK_FALSE(convert(Op::ConvertFToS, intType(module, 8, true), 128));
  CHECK_FALSE(convert(Op::ConvertFToS, intType(module, 64, true), 0x1p63F));
  CHECK_FALSE(convert(Op::ConvertFToU, u32Type(module), -1));
  CHECK_FALSE(convert(Op::ConvertFToS, u32Type(module), NAN));
  CHECK_FALSE(convert(Op::FConvert, module.intern(Op::TypeFloat, nullptr, {Literal(16), Literal(0)})->asType(), 1));

  // Just above a tie, by less than a double can tell.
  const uint64_t large = (uint64_t{1} << 60) + (uint64_t{1} << 36) + 1;
  CHECK(bench.evaluate(Op::ConvertUToF, f32, {scalarConstant(module, intType(module, 64, false), large)}) ==
        0x5D800001);
}

}  // namespace
}  // namespace spvopt::test
