#include "edit/rematerialization.hpp"

#include "ir/constants.hpp"
#include "support/assembled_module.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

/// The values of %later are wanted at the end of %entry.
struct TwoBlocks {
  std::optional<Rematerialization> find(const char* name, bool loadsAreStable = true,
                                        std::span<const Rematerialization::Substitution> substitutions = {}) const {
    Instruction* value = code[name];
    const auto isAvailable = [&](const Instruction& other) { return other.block() == code.block("entry"); };
    return Rematerialization::find({&value, 1}, {isAvailable, [&](const Instruction&) { return loadsAreStable; }},
                                   substitutions);
  }

  AssembledModule code{{R"(
    OpDecorate %Data Block
    OpMemberDecorate %Data 0 Offset 0
  )",
                        R"(
    %float = OpTypeFloat 32
    %Data = OpTypeStruct %uint
    %Many = OpTypeArray %Data %u3
    %ptr_Many = OpTypePointer StorageBuffer %Many
    %ptr_uint = OpTypePointer StorageBuffer %uint
    %many = OpVariable %ptr_Many StorageBuffer
  )",
                        R"(
    %first = OpAccessChain %ptr_uint %many %u0 %u0
    %n = OpLoad %uint %first
    %x = OpConvertUToF %float %n
    OpBranch %later
    %later = OpLabel
    %sum = OpIAdd %uint %n %u1
    %square = OpIMul %uint %sum %sum
    %quotient = OpUDiv %uint %square %n
    %whole = OpConvertFToU %uint %x
    %product = OpFMul %float %x %x
    %rounded = OpConvertFToU %uint %product
    %loaded = OpLoad %uint %first
    %chosen = OpAccessChain %ptr_uint %many %n %u0
    %convergent = OpLoad %uint %chosen
  )"}};
  Instruction* position = code.block("entry")->terminator();
};

TEST_CASE_METHOD(TwoBlocks, "rematerialization repeats each missing instruction once", "[edit]") {
  const Instruction* square = find("square").value().emit(position)[0];
  CHECK(square->is(Op::IMul));
  CHECK(square->block() == code.block("entry"));
  CHECK(square->operand(0) == square->operand(1));
  CHECK(square->operand(0) != code["sum"]);
  CHECK(square->operand(0)->operand(0) == code["n"]);
  CHECK(find("n").value().emit(position)[0] == code["n"]);
}

TEST_CASE_METHOD(TwoBlocks, "float arithmetic and unstable or convergent loads are not repeated", "[edit]") {
  CHECK(find("whole"));
  CHECK_FALSE(find("rounded"));
  CHECK(find("loaded"));
  CHECK_FALSE(find("loaded", false));
  CHECK_FALSE(find("convergent"));
}

TEST_CASE_METHOD(TwoBlocks, "rematerialization substitutes values", "[edit]") {
  const Rematerialization::Substitution byThree[] = {{code["sum"], code["u3"]}};
  CHECK(find("square", true, byThree).value().emit(position)[0]->operand(0) == code["u3"]);
  const Rematerialization::Substitution byZero[] = {{code["sum"], nullptr}};
  CHECK(constantBits(find("square", true, byZero).value().emit(position)[0]->operand(0)) == 0U);
}

TEST_CASE_METHOD(TwoBlocks, "only the steps that cannot fault are hoisted", "[edit]") {
  Rematerialization plan = find("quotient").value();
  plan.hoist(position);
  const Instruction* division = plan.emit(code["sum"])[0];
  CHECK(division->block() == code.block("later"));
  CHECK(division->operand(0)->block() == code.block("entry"));
}

}  // namespace
}  // namespace spvopt::test
