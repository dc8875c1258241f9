// Pointer paths, the uses of variables, and places.
#include "analysis/places.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/variable_uses.hpp"
#include "support/assembled_module.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

constexpr const char* kTypes = R"(
  %i1 = OpConstant %int 1
  %Array = OpTypeArray %uint %u3
  %Record = OpTypeStruct %uint %Array
  %ptr_uint = OpTypePointer Function %uint
  %ptr_Array = OpTypePointer Function %Array
  %ptr_Record = OpTypePointer Function %Record
  %ptr_private = OpTypePointer Private %uint
)";

constexpr const char* kChains = R"(
  %record = OpVariable %ptr_Record Function
  %other = OpVariable %ptr_Record Function
  %first = OpAccessChain %ptr_uint %record %u0
  %i = OpLoad %uint %first
  %array = OpAccessChain %ptr_Array %record %u1
  %copy = OpCopyObject %ptr_Array %array
  %element = OpInBoundsAccessChain %ptr_uint %copy %u1
  %same_element = OpAccessChain %ptr_uint %record %u1 %i1
  %some_element = OpAccessChain %ptr_uint %array %i
  %past_the_end = OpAccessChain %ptr_uint %array %u3
  %other_element = OpAccessChain %ptr_uint %other %u1 %u1
)";

/// Returns `count` lines, with "{}" replaced by the line's number from 1, and "{-}" by the number before it.
std::string numberedLines(int count, const std::string& pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    text += pattern + "\n";
    while (text.find("{}") != text.npos) text.replace(text.find("{}"), 2, std::to_string(i));
    text.replace(text.find("{-}"), 3, std::to_string(i - 1));
  }
  return text;
}

TEST_CASE("a pointer path joins access chains and looks through copies", "[analysis]") {
  const AssembledModule code({.globals = kTypes, .body = kChains});
  const PointerPath element(code["element"]);
  CHECK(element.root() == code["record"]);
  CHECK(rootOf(code["element"]) == code["record"]);
  CHECK(element.isExact());
  CHECK(element.indices().size() == 2);
  CHECK(typeAt(code["Record"]->asType(), element.prefix(1).indices()) == code["Array"]);

  const auto membersOf = [&](const char* pointer) {
    return constantMembers(code["Record"]->asType(), PointerPath(code[pointer]).indices());
  };
  CHECK(membersOf("element") == Place{1, 1});
  CHECK_FALSE(membersOf("some_element"));
  CHECK_FALSE(membersOf("past_the_end"));
}

TEST_CASE("a pointer path contains only what surely lies in it", "[analysis]") {
  const AssembledModule code({.globals = kTypes, .body = kChains});
  const auto path = [&](const char* pointer) { return PointerPath(code[pointer]); };
  CHECK(path("array").contains(path("some_element")));
  CHECK(path("element").contains(path("same_element")));
  CHECK(hashOf(path("element")) == hashOf(path("same_element")));
  CHECK_FALSE(path("element").contains(path("array")));
  CHECK_FALSE(path("some_element").contains(path("element")));
  CHECK_FALSE(path("array").contains(path("first")));
  CHECK_FALSE(path("array").contains(path("other_element")));
  CHECK(path("record").contains(path("element").anywhereInRoot()));
  CHECK_FALSE(path("element").anywhereInRoot().contains(path("element")));
}

TEST_CASE("NonUniform is found on any step of a pointer", "[analysis]") {
  const AssembledModule code({.globals = kTypes, .body = kChains});
  code.module().decorate(code["copy"], Decoration::NonUniform);
  CHECK(isNonUniform(*code["element"]));
  CHECK_FALSE(isNonUniform(*code["same_element"]));
}

TEST_CASE("a path with too many indices is inexact, and contains nothing", "[analysis]") {
  std::string chain = "%deep = OpVariable %ptr_deep Function %inner = OpAccessChain %ptr_uint %deep";
  for (int i = 0; i < 20; ++i) chain += " %u0";
  const AssembledModule code({.globals = std::string(kTypes) + "%t0 = OpTypeStruct %uint\n" +
                                         numberedLines(19, "%t{} = OpTypeStruct %t{-}") +
                                         "%ptr_deep = OpTypePointer Function %t19",
                              .body = chain});
  const PointerPath inner(code["inner"]);
  CHECK(inner.root() == code["deep"]);
  CHECK_FALSE(inner.isExact());
  CHECK_FALSE(inner.contains(inner));
  CHECK(inner.prefix(2).contains(inner));
}

TEST_CASE("a variable escapes where the way back to it is too long to follow", "[analysis]") {
  const AssembledModule code({.globals = kTypes,
                              .body = "%p0 = OpVariable %ptr_uint Function\n" +
                                      numberedLines(40, "%p{} = OpCopyObject %ptr_uint %p{-}") + "OpStore %p40 %u1"});
  CHECK_FALSE(PointerPath(code["p40"]).isInVariable());
  CHECK(PointerPath(code["p40"]).root() == rootOf(code["p40"]));
  CHECK(VariableUses(code.main())[code["p0"]].escapes);
}

TEST_CASE("reads and writes of a variable are counted through access chains", "[analysis]") {
  const AssembledModule code({.globals = kTypes, .body = std::string(kChains) + R"(
    OpStore %element %i
    OpStore %some_element %i
    OpStore %first %i
    OpCopyMemory %other %record)"});
  const VariableUses uses(code.main());
  CHECK(uses[code["record"]].reads == 2);
  CHECK(uses[code["record"]].writes == 3);
  CHECK_FALSE(uses[code["record"]].escapes);
  CHECK(uses[code["other"]].reads == 0);
  CHECK(uses[code["other"]].writes == 1);
}

TEST_CASE("a variable escapes through a call or by linkage, and is counted in all functions", "[analysis]") {
  const AssembledModule code({R"(OpDecorate %linked LinkageAttributes "linked" Export)", std::string(kTypes) + R"(
    %linked = OpVariable %ptr_private Private
    %counter = OpVariable %ptr_private Private
    %takes_pointer = OpTypeFunction %void %ptr_uint
    %callee = OpFunction %void None %takes_pointer
    %parameter = OpFunctionParameter %ptr_uint
    %callee_entry = OpLabel
    OpStore %counter %u1
    OpReturn
    OpFunctionEnd)",
                              R"(
    %passed = OpVariable %ptr_uint Function
    OpStore %counter %u0
    %call = OpFunctionCall %void %callee %passed)"});
  CHECK(VariableUses(code.main())[code["passed"]].escapes);
  CHECK(VariableUses(code.main())[code["counter"]].writes == 1);
  const VariableUses everywhere(code.module());
  CHECK(everywhere[code["counter"]].writes == 2);
  CHECK_FALSE(everywhere[code["counter"]].escapes);
  CHECK(everywhere[code["linked"]].escapes);
}

TEST_CASE("places cover a type only if they leave no part out", "[analysis]") {
  const AssembledModule code({.globals = kTypes});
  const Type* record = code["Record"]->asType();
  CHECK(coverAll(record, {Place{}}));
  CHECK(coverAll(record, {{1}, {0}}));
  CHECK(coverAll(record, {{1, 2}, {0}, {1, 0}, {1, 1}}));
  CHECK(coverAll(record, {{0}, {1, kEveryMember}}));
  CHECK(coverAll(record, {{0}, {1, 0}, {1}}));
  CHECK_FALSE(coverAll(record, {}));
  CHECK_FALSE(coverAll(record, {{1, kEveryMember}}));
  CHECK_FALSE(coverAll(record, {{0}, {1, 0}, {1, 2}, {1, 2}}));
  CHECK_FALSE(coverAll(record, {{0}, {1, 0}, {1, 1}, {1, 3}}));
}

}  // namespace
}  // namespace spvopt::test
