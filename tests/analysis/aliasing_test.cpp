#include "analysis/aliasing.hpp"

#include "support/assembled_module.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

constexpr const char* kLayout = R"(
  OpDecorate %Array ArrayStride 4
  OpDecorate %Data Block
  OpMemberDecorate %Data 0 Offset 0
  OpMemberDecorate %Data 1 Offset 16
  OpDecorate %Tile Block
  OpMemberDecorate %Tile 0 Offset 0
)";

constexpr const char* kGlobals = R"(
  %i1 = OpConstant %int 1
  %shared_semantics = OpConstant %uint 0x148
  %Array = OpTypeArray %uint %u3
  %Data = OpTypeStruct %Array %uint
  %Tile = OpTypeStruct %uint
  %Many = OpTypeArray %Data %u2
  %ptr_Data = OpTypePointer StorageBuffer %Data
  %ptr_Many = OpTypePointer StorageBuffer %Many
  %ptr_uniform = OpTypePointer Uniform %Tile
  %ptr_buffer = OpTypePointer StorageBuffer %uint
  %ptr_shared = OpTypePointer Workgroup %uint
  %ptr_private = OpTypePointer Private %uint
  %ptr_local = OpTypePointer Function %uint
  %a = OpVariable %ptr_Data StorageBuffer
  %b = OpVariable %ptr_Data StorageBuffer
  %many = OpVariable %ptr_Many StorageBuffer
  %uniform = OpVariable %ptr_uniform Uniform
  %shared = OpVariable %ptr_shared Workgroup
  %other_shared = OpVariable %ptr_shared Workgroup
  %private = OpVariable %ptr_private Private
  %takes_pointer = OpTypeFunction %void %ptr_local
  %callee = OpFunction %void None %takes_pointer
  %parameter = OpFunctionParameter %ptr_local
  %callee_entry = OpLabel
  %callee_local = OpVariable %ptr_local Function
  OpReturn
  OpFunctionEnd
)";

constexpr const char* kBody = R"(
  %local = OpVariable %ptr_local Function
  %passed = OpVariable %ptr_local Function
  %i = OpLoad %uint %private
  %a_0 = OpAccessChain %ptr_buffer %a %u0 %u0
  %a_1 = OpAccessChain %ptr_buffer %a %u0 %u1
  %a_1_signed = OpAccessChain %ptr_buffer %a %u0 %i1
  %a_i = OpAccessChain %ptr_buffer %a %u0 %i
  %a_i_again = OpAccessChain %ptr_buffer %a %u0 %i
  %a_last = OpAccessChain %ptr_buffer %a %u1
  %b_0 = OpAccessChain %ptr_buffer %b %u0 %u0
  %many_0 = OpAccessChain %ptr_Data %many %u0
  %many_1 = OpAccessChain %ptr_Data %many %u1
  %chosen = OpSelect %ptr_buffer %unknown %a_0 %b_0
  %load = OpLoad %uint %a_0
  OpStore %a_1 %load
  %call = OpFunctionCall %void %callee %passed
  OpControlBarrier %u2 %u2 %shared_semantics
)";

/// Puts questions about the code above, with some more decorations, by the names of its instructions.
class Queries {
 public:
  explicit Queries(const std::string& decorations = "", bool assumeAliasing = false)
      : code({kLayout + decorations, kGlobals, kBody}), aliasing(code.main(), assumeAliasing) {}

  Alias alias(const char* a, const char* b) const {
    const Alias answer = aliasing.alias(path(a), path(b));
    CHECK(aliasing.alias(path(b), path(a)) == answer);
    return answer;
  }
  bool isReadOnly(const char* pointer) const { return aliasing.isReadOnly(path(pointer)); }
  bool mayRead(const Instruction* access, const char* pointer) const {
    return aliasing.mayRead(*access, path(pointer));
  }
  bool mayWrite(const Instruction* access, const char* pointer) const {
    return aliasing.mayWrite(*access, path(pointer));
  }
  PointerPath path(const char* pointer) const { return PointerPath(code[pointer]); }

  AssembledModule code;
  Aliasing aliasing;
};

std::string bind(const std::string& variable, int set, int binding) {
  return "OpDecorate " + variable + " DescriptorSet " + std::to_string(set) + " OpDecorate " + variable + " Binding " +
         std::to_string(binding) + " ";
}

TEST_CASE("parts of one variable are told apart by constant indices", "[analysis]") {
  const Queries q;
  CHECK(q.alias("a_0", "a_1") == Alias::No);
  CHECK(q.alias("a_i", "a_last") == Alias::No);
  CHECK(q.alias("a_i", "a_1") == Alias::May);
  CHECK(q.alias("a", "a_1") == Alias::May);
  CHECK(q.alias("a_1", "a_1_signed") == Alias::Must);
  CHECK(q.alias("a_i", "a_i_again") == Alias::Must);
}

TEST_CASE("two buffers alias only if their bindings or decorations allow it", "[analysis]") {
  CHECK(Queries(bind("%a", 0, 0) + bind("%b", 0, 1)).alias("a_0", "b_0") == Alias::No);
  CHECK(Queries(bind("%a", 0, 1) + bind("%b", 1, 1)).alias("a_0", "b_0") == Alias::No);
  CHECK(Queries(bind("%a", 1, 1) + bind("%b", 1, 1)).alias("a_1", "b_0") == Alias::May);
  CHECK(Queries("OpDecorate %a Aliased").alias("a_0", "b_0") == Alias::May);
  CHECK(Queries("OpDecorate %a Aliased OpDecorate %b Restrict").alias("a_0", "b_0") == Alias::No);
  CHECK(Queries().alias("many_0", "many_1") == Alias::No);
  CHECK(Queries("OpDecorate %many Aliased").alias("many_0", "many_1") == Alias::May);
}

TEST_CASE("assumed aliasing covers the buffers that are not Restrict, and nothing else", "[analysis]") {
  const Queries q("OpDecorate %b Restrict", true);
  CHECK(q.alias("a", "many") == Alias::May);
  CHECK(q.alias("a", "uniform") == Alias::May);
  CHECK(q.alias("a", "b") == Alias::No);
  CHECK(q.alias("a_0", "a_1") == Alias::No);
  CHECK(q.alias("shared", "other_shared") == Alias::No);
  CHECK(q.alias("local", "passed") == Alias::No);
}

TEST_CASE("a pointer of unknown origin may alias what it could have been given", "[analysis]") {
  const Queries q;
  CHECK(q.alias("chosen", "a_0") == Alias::May);
  CHECK(q.alias("chosen", "b_0") == Alias::May);
  CHECK(q.alias("chosen", "shared") == Alias::No);
  const Aliasing inCallee(*q.code["callee"]->asFunction(), false);
  CHECK(inCallee.alias(q.path("parameter"), q.path("callee_local")) == Alias::No);
}

TEST_CASE("a buffer is read-only unless it can be written under another name", "[analysis]") {
  const std::string nonWritable = "OpDecorate %a NonWritable ";
  CHECK(Queries().isReadOnly("uniform"));
  CHECK_FALSE(Queries().isReadOnly("a_0"));
  CHECK(Queries(nonWritable).isReadOnly("a_0"));
  CHECK_FALSE(Queries(nonWritable, true).isReadOnly("a_0"));
  CHECK_FALSE(Queries(nonWritable + "OpDecorate %b Aliased").isReadOnly("a_0"));
  CHECK_FALSE(Queries(nonWritable + bind("%a", 0, 0) + bind("%b", 0, 0)).isReadOnly("a_0"));
  const Queries oneMember("OpMemberDecorate %Data 1 NonWritable");
  CHECK(oneMember.isReadOnly("a_last"));
  CHECK_FALSE(oneMember.isReadOnly("a_0"));
}

TEST_CASE("loads, stores, calls and barriers touch only what they can reach", "[analysis]") {
  const Queries q;
  const Instruction* load = q.code["load"];
  CHECK(q.mayRead(load, "a_i"));
  CHECK_FALSE(q.mayRead(load, "a_1"));
  CHECK_FALSE(q.mayWrite(load, "a_0"));

  const Instruction* store = load->next();
  CHECK(q.mayWrite(store, "a_i"));
  CHECK_FALSE(q.mayWrite(store, "a_0"));
  CHECK_FALSE(q.mayRead(store, "a_1"));

  const Instruction* call = q.code["call"];
  CHECK(q.mayWrite(call, "passed"));
  CHECK(q.mayWrite(call, "private"));
  CHECK_FALSE(q.mayWrite(call, "local"));
  CHECK_FALSE(q.mayWrite(call, "uniform"));

  const Instruction* barrier = call->next();
  CHECK(q.mayRead(barrier, "shared"));
  CHECK(q.mayWrite(barrier, "a_0"));
  CHECK_FALSE(q.mayWrite(barrier, "private"));
  CHECK_FALSE(q.mayWrite(barrier, "passed"));
}

}  // namespace
}  // namespace spvopt::test
