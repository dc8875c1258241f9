// Modules that break a rule which passes rely on, and modules that are small but deep, wide or recursive.

#include "driver/sample.hpp"

namespace spvopt::test {
namespace {

struct Parts {
  std::string globals;
  std::string locals;
  /// It may use the pointer %word, its value %x and the condition %c.
  std::string body;
};

std::string textOf(const Parts& parts) {
  return R"(
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %shared
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%bool = OpTypeBool
%t0 = OpTypeInt 32 0
%p_word = OpTypePointer Workgroup %t0
%p_local = OpTypePointer Function %t0
%fn = OpTypeFunction %void
%zero = OpConstant %t0 0
%k0 = OpConstant %t0 1
%two = OpConstant %t0 2
%huge = OpConstant %t0 2000000000
%shared = OpVariable %p_word Workgroup
)" + parts.globals +
         "\n%main = OpFunction %void None %fn\n%entry = OpLabel\n" + parts.locals + R"(
%word = OpAccessChain %p_word %shared
%x = OpAtomicIIncrement %t0 %word %two %zero
%c = OpIEqual %bool %x %zero
)" + parts.body +
         "\nOpReturn\nOpFunctionEnd";
}

/// `pattern` for 1 to `count`, with that number for each @ and the one before it for each #.
std::string repeated(int count, std::string_view pattern) {
  std::string text;
  for (int i = 1; i <= count; ++i) {
    for (const char letter : pattern) {
      text += letter == '@' ? std::to_string(i) : letter == '#' ? std::to_string(i - 1) : std::string(1, letter);
    }
    text += '\n';
  }
  return text;
}

TEST_CASE("a broken rule that passes rely on is refused, also without validation", "[bad-input]") {
  const std::string ifThen = "OpSelectionMerge %join None OpBranchConditional %c %then %join %then = OpLabel ";
  const std::string join = " OpBranch %join %join = OpLabel ";
  const std::string loop = "OpBranch %loop %loop = OpLabel OpLoopMerge %join %next None ";
  const std::pair<Parts, std::string> cases[] = {
      {{.body = ifThen + "%y = OpIAdd %t0 %x %x" + join + "OpStore %word %y"}, "does not dominate"},
      {{.body = ifThen + "%y = OpIAdd %t0 %x %x" + join + "%z = OpPhi %t0 %y %entry %y %then"}, "does not dominate"},
      {{.body = ifThen + join + "%z = OpPhi %t0 %x %entry"}, "does not match the predecessors"},
      {{.body = ifThen + join + "%z = OpPhi %t0 %x %entry %x %entry"}, "does not match the predecessors"},
      {{.body = "OpSelectionMerge %join None" + join}, "does not fit its branch"},
      {{.body = "OpSwitch %x %join %join = OpLabel"}, "does not fit its branch"},
      {{.body = ifThen + "OpBranchConditional %c %then %join %join = OpLabel"}, "branches back"},
      {{.body = loop + "OpBranch %next %next = OpLabel" + join}, "no back edge"},
      {{.body = loop + "OpBranchConditional %c %loop %next %next = OpLabel OpBranch %loop %join = OpLabel"}, "several"},
      {{.globals = "%y = OpLoad %t0 %shared", .body = "OpStore %word %y"}, "outside a block"},
      {{.globals = "%y = OpIAdd %t0 %k0 %k0 %t1 = OpTypeStruct %t0 %k1 = OpConstantComposite %t1 %y"},
       "outside a block"},
      {{.globals = "%t1 = OpTypeStruct %t1"}, "before its definition"},
      {{.globals = "%t1 = OpTypeArray %t0 %two %t2 = OpTypeVector %t1 2"}, "no scalars"},
      {{.globals = "%t1 = OpTypeMatrix %t0 2"}, "no vectors"},
      {{.globals = "%t1 = OpTypeVector %t0 4000000000"}, "impossible number"},
      {{.globals = "%k1 = OpConstantTrue %t0"}, "no boolean"},
      {{.globals = "%t1 = OpTypeStruct %bool %k1 = OpConstantComposite %t1 %two"}, "wrong type"},
      {{"%t1 = OpTypeArray %t0 %two %p = OpTypePointer Function %t1", "%v = OpVariable %p Function %two"},
       "wrong type"},
  };
  for (const auto& [parts, message] : cases) {
    INFO(parts.globals + parts.body);
    const Words module = assembleText(textOf(parts));
    CHECK_THROWS_WITH(optimized(module, "--skip-validation"), hasText("malformed module") && hasText(message));
    CHECK_THROWS_WITH(optimized(module), hasText(message) && !hasText("internal error"));
  }
}

TEST_CASE("a broken rule that the validator overlooks is still the input's fault", "[bad-input]") {
  const Words module = assembleText(textOf({.globals = "%f = OpFunction %void None %fn %start = OpLabel "
                                                       "%early = OpUndef %t0 OpReturn OpFunctionEnd",
                                            .body = "OpReturn %unreachable = OpLabel OpStore %word %early"}));
  CHECK_THROWS_WITH(optimized(module), hasText("function cannot see") && !hasText("internal error"));
}

TEST_CASE("a string may be padded with anything", "[bad-input]") {
  Words module = assembleText(replaced(textOf({}), "\"main\"", "\"wxyz\""));
  size_t name = 0;
  while (module.at(name) != 0x7A797877) ++name;
  module[name + 1] = 0xFF00FF00;
  CHECK(countLines(optimized(module), "OpEntryPoint GLCompute %\\w+ \"wxyz\" %") == 1);
}

TEST_CASE("a branch with equal targets keeps its condition", "[bad-input]") {
  const Words module = assembleText(textOf({.body = "OpBranchConditional %c %next %next %next = OpLabel"}));
  CHECK(countLines(optimized(module, "--dce"), "OpIEqual") == 1);
}

/// Merges two values of type %t<level>, and goes through a local to one of their scalars.
Parts usingType(const std::string& types, int level, int indices) {
  const std::string type = "%t" + std::to_string(level);
  const std::string part = "%t" + std::to_string(level - indices);
  return {types + "%null = OpConstantNull " + type + " %undef = OpUndef " + type + " %p = OpTypePointer Function " +
              type + " %p_part = OpTypePointer Function " + part,
          "%v = OpVariable %p Function %null %u = OpVariable %p Function",
          "OpSelectionMerge %join None OpBranchConditional %c %then %join %then = OpLabel OpStore %v %undef "
          "OpBranch %join %join = OpLabel OpCopyMemory %u %v %at = OpAccessChain %p_part %u " +
              repeated(indices, "%zero") + "%y = OpLoad " + part + " %at" +
              (level == indices ? " OpStore %word %y" : "")};
}

std::string nestedSelections(int depth) {
  return repeated(depth, "OpSelectionMerge %m@ None OpBranchConditional %c %h@ %m@ %h@ = OpLabel") + "OpBranch %m" +
         std::to_string(depth) + " %m0 = OpLabel OpReturn\n" + repeated(depth, "%m@ = OpLabel OpBranch %m#") +
         "%end = OpLabel";
}

std::string callChain(int depth, std::string_view firstBody) {
  return "%f0 = OpFunction %void None %fn %l0 = OpLabel " + std::string(firstBody) + " OpReturn OpFunctionEnd\n" +
         repeated(depth,
                  "%f@ = OpFunction %void None %fn %l@ = OpLabel %r@ = OpFunctionCall %void %f# OpReturn "
                  "OpFunctionEnd");
}

// A stack of 1 MiB shows recursion at depths that are quick to test. The limit on time only keeps a hang from lasting.
TEST_CASE_METHOD(SampleSandbox, "deep, wide and recursive modules end in a result or a named limit",
                 "[bad-input][cli]") {
  struct Case {
    Parts parts;
    std::string limit;
  };
  const Case cases[] = {
      {usingType(repeated(1000, "%t@ = OpTypeArray %t# %k0"), 1000, 250)},
      {usingType(repeated(20000, "%t@ = OpTypeArray %t# %k0 %k@ = OpConstantComposite %t@ %k#"), 20000, 250),
       "limit of 1024 levels"},
      {usingType(repeated(60, "%t@ = OpTypeStruct %t# %t#"), 60, 60), "limit of 1048576 nested members"},
      {usingType(repeated(2, "%t@ = OpTypeArray %t# %huge"), 2, 2)},
      {{repeated(20000, "%t@ = OpTypePointer Function %t#")}, "limit of 1024 levels"},
      {{repeated(20000, "%k@ = OpSpecConstantOp %t0 IAdd %k# %k#"), "", "OpStore %word %k20000"}},
      {{.body = "%y0 = OpCopyObject %t0 %x " + repeated(20000, "%y@ = OpIMul %t0 %y# %y#") + "OpStore %word %y20000"}},
      {{.body = nestedSelections(10000)}, "limit of 1023 levels"},
      {{callChain(5000, ""), "", "%r = OpFunctionCall %void %f5000"}},
      {{callChain(3, "%r0 = OpFunctionCall %void %f3"), "", "%r = OpFunctionCall %void %f3"}},
  };
  const std::string limited = "ulimit -v 500000; ulimit -s 1024; ulimit -t 60; spv-opt deep.spv -o out ";
  for (const auto& [parts, limit] : cases) {
    INFO((parts.globals + parts.body).substr(0, 100));
    write("deep.spv", binaryOf(textOf(parts)));
    succeed(limited + "--skip-validation");
    succeed(limited + "--skip-validation -O0 -S");
    if (limit.empty()) {
      succeed(limited);
    } else {
      fail(limited + "-O0", limit);
      fail(limited + "--validate-input", limit);
    }
  }
}

TEST_CASE("a kernel's local that starts with null pointers is split", "[bad-input]") {
  const Words module = assembleText(R"(
OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical32 OpenCL
OpEntryPoint Kernel %main "main"
%void = OpTypeVoid
%u32 = OpTypeInt 32 0
%zero = OpConstant %u32 0
%one = OpConstant %u32 1
%nine = OpConstant %u32 9
%p_global = OpTypePointer CrossWorkgroup %u32
%row = OpTypeArray %p_global %nine
%Pair = OpTypeStruct %p_global %row
%null = OpConstantNull %Pair
%p_Pair = OpTypePointer Function %Pair
%pp_global = OpTypePointer Function %p_global
%fn = OpTypeFunction %void %u32
%main = OpFunction %void None %fn
%index = OpFunctionParameter %u32
%entry = OpLabel
%pair = OpVariable %p_Pair Function %null
%first = OpAccessChain %pp_global %pair %zero
%other = OpAccessChain %pp_global %pair %one %index
%a = OpLoad %p_global %first
%b = OpLoad %p_global %other
OpCopyMemory %a %b
OpReturn
OpFunctionEnd)",
                                    "spv1.2");
  CHECK(countLines(optimized(module, "--split-aggregates"), "OpVariable .* Function %") == 2);
}

}  // namespace
}  // namespace spvopt::test
