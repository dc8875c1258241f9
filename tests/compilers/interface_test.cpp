// This program links libspvopt-khronos ahead of SPIRV-Tools-opt, so each spvtools::Optimizer here is ours.
#include <future>
#include <spirv-tools/optimizer.hpp>
#include <sstream>

#include "compilers/sources.hpp"
#include "platform/program.hpp"

namespace spvopt::test {
namespace {

using namespace spvtools;

constexpr std::string_view kAliasDefaults = "--assume-aliasing --no-copy-to-workgroup ";

Words withAliasDefaults(const Words& words, const std::string& flags) {
  return optimized(words, std::string(kAliasDefaults) + flags);
}

/// Collects the messages, and owns the options.
struct Caller {
  Caller() {
    optimizer.SetMessageConsumer(
        [this](spv_message_level_t level, const char*, const spv_position_t& position, const char* text) {
          if (level <= SPV_MSG_ERROR) errors += std::string(text) + "\n";
          index = position.index;
        });
  }

  /// The output is also the input, as in most callers.
  bool run(Words& words) const { return optimizer.Run(words.data(), words.size(), &words, options); }

  Words outputFor(Words words) const {
    const bool succeeded = run(words);
    INFO(errors);
    REQUIRE(succeeded);
    return words;
  }

  Optimizer optimizer{SPV_ENV_VULKAN_1_2};
  OptimizerOptions options;
  std::string errors;
  size_t index = 0;
};

struct EnvironmentFlags {
  explicit EnvironmentFlags(const std::string& flags) { platform::setEnvironmentVariable("SPV_OPT_FLAGS", flags); }
  ~EnvironmentFlags() { platform::setEnvironmentVariable("SPV_OPT_FLAGS", ""); }
};

TEST_CASE_METHOD(Caller, "the pipelines are ours, and a run uses them up") {
  const Words input = compileGlsl(kGlsl);
  optimizer.RegisterPerformancePasses();
  CHECK(outputFor(input) == withAliasDefaults(input, "-O"));
  CHECK(outputFor(input) == input);
  optimizer.RegisterSizePasses().RegisterPass(CreateStripDebugInfoPass());
  CHECK(outputFor(input) == withAliasDefaults(input, "-Os --strip-debug"));
}

TEST_CASE_METHOD(Caller, "a run whose input is refused leaves the passes for the next") {
  const Words input = compileGlsl(kGlsl);
  Words cutOff(input.begin(), input.end() - 1);
  optimizer.RegisterPerformancePasses();
  CHECK_FALSE(run(cutOff));
  CHECK(outputFor(input) == withAliasDefaults(input, "-O"));
}

TEST_CASE_METHOD(Caller, "SPV_OPT_FLAGS renames an entry point once, whoever runs the passes") {
  const EnvironmentFlags flags("--rename-entry-point=main:renamed");
  const Words input = compileGlsl(kGlsl);
  optimizer.RegisterPerformancePasses().RegisterPass(CreateRelaxFloatOpsPass()).RegisterPerformancePasses();
  CHECK(countLines(outputFor(input), "OpEntryPoint .*renamed") == 1);
  optimizer.RegisterPass(CreateRelaxFloatOpsPass());
  CHECK(countLines(outputFor(input), "OpEntryPoint .*renamed") == 1);
}

TEST_CASE_METHOD(Caller, "a pipeline of tokens keeps unused inputs only if each of them does") {
  const Words input = compileGlsl("#version 450\nlayout(location = 0) in vec4 unused;\nvoid main() {}", "vert");
  for (const bool lastPreserves : {true, false}) {
    optimizer.RegisterPass(CreateInlineExhaustivePass()).RegisterPass(CreateSSARewritePass());
    optimizer.RegisterPass(CreateAggressiveDCEPass(true)).RegisterPass(CreateAggressiveDCEPass(lastPreserves));
    CHECK(countLines(outputFor(input), "Location 0") == (lastPreserves ? 1 : 0));
  }
}

TEST_CASE_METHOD(Caller, "buffers may alias, unless SPV_OPT_FLAGS says otherwise") {
  const Words input = compileGlsl(R"(#version 450
    layout(binding = 0) buffer A { uint a; };
    layout(binding = 1) buffer B { uint b, c; };
    void main() { b = a; c = a; })");
  optimizer.RegisterPerformancePasses();
  CHECK(countLines(outputFor(input), "OpLoad") == 2);
  const EnvironmentFlags flags("--no-assume-aliasing");
  optimizer.RegisterPerformancePasses();
  CHECK(countLines(outputFor(input), "OpLoad") == 1);
}

TEST_CASE_METHOD(Caller, "passes in SPV_OPT_FLAGS come last, and may be the real library's") {
  const EnvironmentFlags flags("--convert-relaxed-to-half --strip-debug");
  optimizer.RegisterPerformancePasses().RegisterPass(CreateRelaxFloatOpsPass());
  const Words output = outputFor(assembleText(kSample));
  CHECK(countLines(output, "OpFMul %half") == 1);
  CHECK(countLines(output, "OpName") == 0);
}

TEST_CASE_METHOD(Caller, "passes that we lack keep their place among ours") {
  const Words input = compileGlsl(R"(#version 450
    layout(constant_id = 0) const uint size = 5;
    layout(binding = 0) buffer A { uint a; };
    void main() { a = size; })");
  const auto setSize = [] { return CreateSetSpecConstantDefaultValuePass({{0, std::string("77")}}); };
  optimizer.RegisterPass(setSize()).RegisterPass(CreateFreezeSpecConstantValuePass());
  CHECK(countLines(outputFor(input), "OpConstant %uint 77") == 1);
  optimizer.RegisterPass(CreateFreezeSpecConstantValuePass()).RegisterPass(setSize());
  CHECK(countLines(outputFor(input), "OpConstant %uint 77") == 0);

  REQUIRE(optimizer.RegisterPassesFromFlags({"--relax-float-ops", "-O", "--convert-relaxed-to-half"}));
  CHECK(countLines(outputFor(assembleText(kSample)), "OpFMul %half") == 1);
  REQUIRE(optimizer.RegisterPassesFromFlags({"--convert-relaxed-to-half", "-O", "--relax-float-ops"}));
  CHECK(countLines(outputFor(assembleText(kSample)), "OpFMul %half") == 0);
}

TEST_CASE_METHOD(Caller, "an analysis of the real library reaches the caller's sets") {
  std::unordered_set<uint32_t> locations;
  std::unordered_set<uint32_t> builtIns;
  optimizer.RegisterPerformancePasses().RegisterPass(CreateAnalyzeLiveInputPass(&locations, &builtIns));
  outputFor(assembleText(kSample));
  CHECK(locations == std::unordered_set<uint32_t>{0});
}

TEST_CASE_METHOD(Caller, "tokens of both kinds can be moved and dropped") {
  Optimizer::PassToken token = CreateLoopFissionPass(1);
  token = CreateCompactIdsPass();
  token = CreateLoopFusionPass(1);
  optimizer.RegisterPass(std::move(token)).RegisterPass(CreateStripDebugInfoPass()).RegisterPass(CreateNullPass());
  const std::vector<const char*> names = optimizer.GetPassNames();
  CHECK(std::vector<std::string>(names.begin(), names.end()) ==
        std::vector<std::string>{"loop-fusion", "strip-debug", "null"});
}

/// This is the core of what glslang registers before version 16.6.
void registerOneByOne(Optimizer& optimizer) {
  using Factory = Optimizer::PassToken (*)();
  for (const Factory create : std::initializer_list<Factory>{
           CreateWrapOpKillPass, CreateDeadBranchElimPass, CreateMergeReturnPass, CreateInlineExhaustivePass,
           CreateEliminateDeadFunctionsPass, [] { return CreateScalarReplacementPass(); }, CreateSimplificationPass,
           CreateAggressiveDCEPass, CreateLocalMultiStoreElimPass, CreateInterpolateFixupPass, CreateAggressiveDCEPass,
           CreateCFGCleanupPass}) {
    optimizer.RegisterPass(create());
  }
}

TEST_CASE_METHOD(Caller, "a pipeline that is registered pass by pass becomes ours") {
  std::ostringstream times;
  registerOneByOne(optimizer.SetTimeReport(&times));
  const Words input = compileGlsl(kGlsl);
  CHECK(countLines(outputFor(input), "OpFunction ") == 1);
  CHECK_THAT(times.str(), hasText("--compact-ids"));

  const Words hlsl = compileGlsl(kHlsl, "frag", "-D -Od -e main");
  REQUIRE(!faultOf(hlsl).empty());
  registerOneByOne(optimizer);
  options.set_run_validator(false);
  CHECK(faultOf(outputFor(hlsl)).empty());
}

TEST_CASE_METHOD(Caller, "a single pass does not become a pipeline") {
  optimizer.RegisterPass(CreateLocalMultiStoreElimPass()).RegisterPass(CreateAggressiveDCEPass());
  CHECK(countLines(outputFor(compileGlsl(kGlsl)), "OpFunctionCall") == 1);
}

TEST_CASE_METHOD(Caller, "the caller's options are honoured") {
  const Words input = compileGlsl(R"(#version 450
    layout(constant_id = 0) const uint unusedConstant = 5;
    layout(location = 0) in vec4 unusedInput;
    layout(binding = 0) uniform U { uint unusedUniform; };
    void main() { gl_Position = vec4(1); })",
                                  "vert");
  const bool bindings = GENERATE(false, true);
  const bool constants = GENERATE(false, true);
  const bool inputs = GENERATE(false, true);
  options.set_preserve_bindings(bindings);
  options.set_preserve_spec_constants(constants);
  optimizer.RegisterPass(CreateAggressiveDCEPass(inputs));
  const Words output = outputFor(input);
  // From SPIR-V 1.4 on, resources are part of the interface.
  CHECK(countLines(output, "Binding 0") == size_t{bindings || inputs});
  CHECK(countLines(output, "SpecId 0") == size_t{constants});
  CHECK(countLines(output, "Location 0") == size_t{inputs});
}

TEST_CASE_METHOD(Caller, "the caller's rules of validation are honoured") {
  Words words = compileGlsl(R"(#version 450
    #extension GL_EXT_scalar_block_layout : require
    layout(scalar, binding = 0) buffer A { vec3 a, b; };
    void main() { a = b; })");
  CHECK(!run(words));
  CHECK_THAT(errors, hasText("layout rules"));

  spvtools::ValidatorOptions rules;
  rules.SetScalarBlockLayout(true);
  options.set_validator_options(rules);
  CHECK(run(words));

  rules.SetUniversalLimit(spv_validator_limit_max_struct_members, 1);
  options.set_validator_options(rules);
  CHECK(!run(words));
  options.set_run_validator(false);
  CHECK(run(words));

  options.set_max_id_bound(5);
  CHECK(!run(words));
  CHECK_THAT(errors, hasText("id bound"));

  options.set_max_id_bound(1000);
  options.set_run_validator(true);
  optimizer.SetTargetEnv(SPV_ENV_VULKAN_1_0);
  CHECK(!run(words));
  CHECK_THAT(errors, hasText("Invalid SPIR-V binary version"));
}

TEST_CASE_METHOD(Caller, "a failure goes to the consumer and leaves the output alone") {
  const Words invalid = assembleText(kInvalidSample);
  Words words = invalid;
  optimizer.RegisterPass(GENERATE(true, false) ? CreateCompactIdsPass() : CreateRelaxFloatOpsPass());
  CHECK(!run(words));
  CHECK(words == invalid);
  CHECK_THAT(errors, hasText("IMul"));
  CHECK(index == 22);

  for (Words broken : {Words(), Words(3, 1), Words(invalid.begin(), invalid.end() - 3)}) {
    errors.clear();
    CHECK(!run(broken));
    CHECK(!errors.empty());
  }
}

TEST_CASE_METHOD(Caller, "a bad flag is refused") {
  CHECK(!optimizer.RegisterPassFromFlag(GENERATE("--no-such-pass", "-x", "--scalar-replacement=many")));
  CHECK(!errors.empty());
  CHECK(!Optimizer(SPV_ENV_VULKAN_1_2).RegisterPassFromFlag("--no-such-pass"));
}

TEST_CASE_METHOD(Caller, "the modules between passes go to the caller's stream") {
  std::ostringstream text;
  optimizer.SetPrintAll(&text).SetValidateAfterAll(true).RegisterPerformancePasses();
  outputFor(assembleText(kSample));
  CHECK_THAT(text.str(), hasText("; IR after --mem2reg"));
}

TEST_CASE("threads may optimize at once, with passes of both kinds") {
  const Words input = compileGlsl(kGlsl);
  const auto optimize = [&] {
    Caller caller;
    Words words = input;
    caller.optimizer.RegisterPass(CreateMergeReturnPass()).RegisterPerformancePasses();
    caller.optimizer.RegisterPass(CreateLoopFusionPass(1)).RegisterSizePasses();
    return caller.run(words) ? words : Words();
  };
  std::vector<std::future<Words>> results(16);
  for (auto& result : results) result = std::async(std::launch::async, optimize);
  const Words expected = optimize();
  CHECK(countLines(expected, "OpFunction ") == 1);
  for (auto& result : results) CHECK(result.get() == expected);
}

#ifdef SPVOPT_OPTIMIZER_HAS_C_INTERFACE
TEST_CASE("the C functions run our passes") {
  static std::string message;
  spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_2);
  spvOptimizerSetMessageConsumer(
      optimizer, [](spv_message_level_t, const char*, const spv_position_t*, const char* text) { message = text; });
  const OptimizerOptions options;
  spv_binary output = nullptr;

  const Words input = compileGlsl(kGlsl);
  spvOptimizerRegisterPerformancePasses(optimizer);
  CHECK(spvOptimizerRegisterPassFromFlag(optimizer, "--strip-debug"));
  REQUIRE(spvOptimizerRun(optimizer, input.data(), input.size(), &output, options) == SPV_SUCCESS);
  CHECK(Words(output->code, output->code + output->wordCount) == withAliasDefaults(input, "-O --strip-debug"));
  spvBinaryDestroy(output);

  const Words invalid = assembleText(kInvalidSample);
  CHECK(spvOptimizerRun(optimizer, invalid.data(), invalid.size(), &output, options) != SPV_SUCCESS);
  CHECK(output == nullptr);
  CHECK_THAT(message, hasText("IMul"));
  spvOptimizerDestroy(optimizer);
}
#endif

}  // namespace
}  // namespace spvopt::test
