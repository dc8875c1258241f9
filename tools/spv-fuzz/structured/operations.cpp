#include "spv-fuzz/structured/operations.hpp"

namespace spvopt::fuzz {
namespace {

constexpr Kind kValueKinds[] = {Kind::Number, Kind::Truth, Kind::Option};

template <class Then, class Else>
void ifElse(Body& body, const Id& condition, Then writeThen, Else writeElse) {
  const Label merge = body.newLabel();
  const Label ifTrue = body.newLabel();
  const Label ifFalse = body.newLabel();
  body.write({"OpSelectionMerge", body(merge), "None"});
  body.branchIf(condition, ifTrue, ifFalse);
  body.begin(ifTrue);
  writeThen();
  body.branch(merge);
  body.begin(ifFalse);
  writeElse();
  body.branch(merge);
  body.begin(merge);
}

}  // namespace

void Operations::declareVariables() {
  for (const Kind kind : kValueKinds) {
    for (Id& variable : variables_[static_cast<size_t>(kind)])
      variable = body_.addVariable(typeOf(kind) + "_local", body_.pickConstant(kind));
  }
  array_ = body_.addVariable("%Row_local", "%zeros");
}

Id Operations::load(Kind kind) { return body_.offer(kind, body_.compute({"OpLoad", typeOf(kind), variable(kind)})); }

Id Operations::number() {
  constexpr const char* kOperators[] = {"OpIAdd", "OpISub", "OpIMul", "OpBitwiseXor"};
  const auto compute = [&](Words words) { return body_.offer(Kind::Number, body_.compute(words)); };
  switch (random_.below(12)) {
  case 0: return body_.pickConstant(Kind::Number);
  case 1:
  case 2: return load(Kind::Number);
  case 3:
  case 4: return compute({random_.pick(kOperators), "%u32", number(), body_.pick(Kind::Number)});
  case 5: return compute({"OpBitReverse %u32", body_.pick(Kind::Number)});
  case 6: return compute({"OpSelect %u32", body_.pick(Kind::Truth), number(), body_.pickConstant(Kind::Number)});
  case 7: return compute({"OpLoad %u32", pointer()});
  default: return body_.pick(Kind::Number);
  }
}

Id Operations::selector() {
  if (random_.percent(15)) return Body::constant(random_.below(4));
  return body_.compute({"OpBitwiseAnd %u32", number(), "%c3"});
}

Id Operations::condition() {
  constexpr const char* kComparisons[] = {"OpIEqual", "OpINotEqual", "OpULessThan", "OpSGreaterThan"};
  constexpr const char* kConnectives[] = {"OpLogicalAnd", "OpLogicalOr", "OpLogicalNotEqual"};
  const auto compute = [&](Words words) { return body_.offer(Kind::Truth, body_.compute(words)); };
  switch (random_.below(14)) {
  case 0: return body_.pickConstant(Kind::Truth);
  case 1: return load(Kind::Truth);
  case 2: return compute({"OpLogicalNot %bool", condition()});
  case 3: return compute({random_.pick(kConnectives), "%bool", condition(), body_.pick(Kind::Truth)});
  case 4:
  case 5: return compute({random_.pick(kComparisons), "%bool", number(), body_.pickConstant(Kind::Number)});
  case 6:
  case 7:
  case 8:
  case 9: {
    const Id word = body_.compute({"OpLoad %u32 %trace"});
    const Id bit =
        body_.compute({"OpBitFieldUExtract %u32", word, Body::constant(random_.below(Body::kConstants)), "%c1"});
    return compute({"OpIEqual %bool", bit, "%c0"});
  }
  default: return body_.pick(Kind::Truth);
  }
}

Id Operations::some(const Id& number) {
  if (random_.percent(50)) return body_.compute({"OpCompositeConstruct %Option %c1", number});
  const Id tagged = body_.compute({"OpCompositeInsert %Option %c1 %nothing 0"});
  return body_.compute({"OpCompositeInsert %Option", number, tagged, "1"});
}

Id Operations::option() {
  switch (random_.below(6)) {
  case 0: return body_.offer(Kind::Option, body_.compute({"OpCompositeInsert %Option %c0 %nothing 0"}));
  case 1: return body_.offer(Kind::Option, some(number()));
  case 2: return load(Kind::Option);
  default: return body_.pick(Kind::Option);
  }
}

Id Operations::pointer() {
  const Kind kind = random_.percent(50) ? Kind::LocalPointer : Kind::BufferPointer;
  if (Id known = body_.pick(kind); !known.empty() && random_.percent(70)) return known;
  const Id index = random_.percent(60) ? Body::constant(random_.below(4)) : selector();
  if (kind == Kind::LocalPointer) return body_.offer(kind, body_.compute({"OpAccessChain %u32_local", array_, index}));
  const Id row = body_.compute({"OpLoad %u32 %invocation"});
  return body_.offer(kind, body_.compute({"OpAccessChain %u32_buffer %buffer %c0", row, index}));
}

void Operations::rangeNext(const Id& range, const Id& item) {
  enum Form : uint8_t { Exclusive, Inclusive, Stepped };
  const auto form = static_cast<Form>(random_.below(3));
  const Id old = body_.compute({"OpLoad %Range", range});
  Id start = body_.compute({"OpCompositeExtract %u32", old, "0"});
  const Id end = body_.compute({"OpCompositeExtract %u32", old, "1"});
  const Id flag = body_.compute({"OpCompositeExtract %bool", old, "2"});
  if (form == Stepped) start = body_.compute({"OpIAdd %u32", start, body_.compute({"OpSelect %u32", flag, "%c1 %c0"})});
  const auto giveNone = [&] {
    body_.write({"OpStore", item, body_.compute({"OpCompositeInsert %Option %c0 %nothing 0"})});
  };
  const auto give = [&](const Id& nextStart, const Id& nextFlag) {
    body_.write({"OpStore", range, body_.compute({"OpCompositeConstruct %Range", nextStart, end, nextFlag})});
    body_.write({"OpStore", item, some(start)});
  };
  const auto advance = [&] { give(body_.compute({"OpIAdd %u32", start, "%c1"}), form == Stepped ? "%true" : flag); };
  const auto test = [&](const char* op) { return body_.compute({op, "%bool", start, end}); };
  if (form != Inclusive) return ifElse(body_, test("OpULessThan"), advance, giveNone);
  const auto giveItem = [&] { ifElse(body_, test("OpULessThan"), advance, [&] { give(start, "%true"); }); };
  ifElse(body_, flag, giveNone, [&] { ifElse(body_, test("OpULessThanEqual"), giveItem, giveNone); });
}

void Operations::record(const Id& number) {
  const Id old = body_.compute({"OpLoad %u32 %trace"});
  const Id mixed =
      body_.compute({"OpBitFieldUExtract %u32", body_.compute({"OpIMul %u32", old, "%prime"}), "%c5 %c27"});
  body_.write({"OpStore %trace", body_.compute({"OpIAdd %u32", mixed, number})});
}

void Operations::recordVariables() {
  for (const Id& variable : variables_[static_cast<size_t>(Kind::Number)])
    record(body_.compute({"OpLoad %u32", variable}));
  record(body_.pick(Kind::Number));
}

void Operations::call() {
  const uint32_t callee = random_.below(callees_);
  const Kind kind = resultOf(callee);
  body_.offer(kind, body_.compute({"OpFunctionCall", typeOf(kind), "%f" + std::to_string(callee), number(),
                                   variable(Kind::Number)}));
}

void Operations::statement() {
  switch (random_.below(10)) {
  case 0:
  case 1: return body_.write({"OpStore", variable(Kind::Number), number()});
  case 2: return body_.write({"OpStore", variable(Kind::Truth), body_.pickConstant(Kind::Truth)});
  case 3: return body_.write({"OpStore", variable(Kind::Truth), condition()});
  case 4: return body_.write({"OpStore", variable(Kind::Option), option()});
  case 5: return body_.write({"OpStore", pointer(), number()});
  case 6: return callees_ > 0 ? call() : record(number());
  default: return record(number());
  }
}

}  // namespace spvopt::fuzz
