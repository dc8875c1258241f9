#include <thread>

#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "driver/sample.hpp"
#include "edit/cfg_edit.hpp"
#include "ir/module.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"
#include "spvopt/spvopt.h"
#include "spvopt/spvopt.hpp"

namespace spvopt::test {
namespace {

TEST_CASE("the library returns its failures", "[library]") {
  const Words words = assembleText(kSample);
  CHECK_THAT(optimize(assembleText(kInvalidSample)).error, hasText("line 22: "));
  CHECK_THAT(optimize(words, {.flags = {"--mem2rge"}}).error, hasText("did you mean"));
  CHECK_THAT(optimize(words, {.flags = {""}}).error, hasText("unknown flag"));
  CHECK_FALSE(optimize({}));
}

TEST_CASE("the library gives the same words on many threads, and for either byte order", "[library]") {
  Words swapped = assembleText(kSample);
  swapByteOrder(swapped);
  const Options options{.flags = {"--mem2reg", "--flatten-decorations", "-O"}};
  std::vector<Result> results(8);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (Result& result : results) {
    threads.emplace_back([&] {
      for (int repeat = 0; repeat < 10; ++repeat) result = optimize(swapped, options);
    });
  }
  for (std::thread& thread : threads) thread.join();
  const Words expected = optimize(assembleText(kSample), options).words;
  CHECK(measure(expected).instructions == 7);
  for (const Result& result : results) CHECK(result.words == expected);
}

TEST_CASE("the library folds floats inexactly only if asked to", "[library]") {
  const Words words = assembleText(replaced(kSample, "OpFMul", "OpFSub"));
  CHECK(measure(optimize(words).words).instructions == 7);
  CHECK(measure(optimize(words, {.flags = {"--fast-math"}}).words).instructions == 5);
}

TEST_CASE("the C interface gives words or an error", "[library]") {
  const Words words = assembleText(kSample);
  spvopt_result* result = spvopt_optimize(words.data(), words.size(), nullptr, 0);
  size_t count = 0;
  const uint32_t* output = spvopt_result_words(result, &count);
  CHECK(Words(output, output + count) == optimized(words));
  CHECK(spvopt_result_error(result) == nullptr);
  CHECK(spvopt_result_warning(result, 0) == nullptr);
  spvopt_result_destroy(result);

  const char* flag = "--target-env=vulkan1.0";
  result = spvopt_optimize(words.data(), words.size(), &flag, 1);
  CHECK_THAT(spvopt_result_error(result), hasText("version"));
  CHECK(spvopt_result_words(result, &count) == nullptr);
  CHECK(count == 0);
  spvopt_result_destroy(result);
}

bool multiplyAsIntegers(Function& function, PassContext& /*context*/) {
  for (Instruction* instruction : function.entry()->instructions()) {
    if (instruction->is(Op::FMul)) function.module().rewrite(instruction, Op::IMul, instruction->operands());
  }
  return true;
}

bool readMissingOperand(Function& function, PassContext& /*context*/) { return function.operand(99) != nullptr; }

/// Runs a faulty pass between sound ones.
void runFaultyPass(PassFunction faulty, const std::string& assembly, std::string_view flags = "") {
  Settings settings = parseFlags(splitFlags("--mem2reg --dce --dce " + std::string(flags)));
  const Pass pass{"--faulty", "", faulty};
  settings.steps->insert(settings.steps->begin() + 1, Step{&pass});
  optimizeModule(assembleText(assembly), settings);
}

TEST_CASE("a fault is blamed on the pass only if the input is valid", "[library]") {
  const std::string broke =
      "internal error: the module is invalid after a pass that the pass table lacks on function 'main'";
  CHECK_THROWS_WITH(runFaultyPass(multiplyAsIntegers, kSample), hasText(broke));
  CHECK_THROWS_WITH(runFaultyPass(multiplyAsIntegers, kSample, "--validate-after-all --skip-validation"),
                    hasText(broke));
  CHECK_THROWS_WITH(runFaultyPass(readMissingOperand, kSample), hasText("internal error: a pass that the pass table"));
  CHECK_THROWS_WITH(runFaultyPass(readMissingOperand, kSample, "--skip-validation"), hasText("malformed module"));
  for (const FunctionPass faulty : {multiplyAsIntegers, readMissingOperand}) {
    CHECK_THROWS_WITH(runFaultyPass(faulty, kInvalidSample, "--validate-after-all"),
                      hasText("line 22: Expected int") && !hasText("internal"));
  }
}

bool changeInSecret(Function& function, PassContext& context) { return !multiplyAsIntegers(function, context); }

bool useBeforeDefinition(Function& function, PassContext& /*context*/) {
  Block* first = function.entry();
  Block* second = splitBlockBefore(first->terminator());
  for (Instruction* instruction : first->instructions()) {
    if (instruction->is(Op::FMul)) instruction->moveBefore(second->terminator());
  }
  return true;
}

bool decorateTypeInSecret(Module& module, PassContext& /*context*/) {
  module.decorate(arrayType(module, u32Type(module), 2), Decoration::ArrayStride, {Literal(4)});
  return true;
}

TEST_CASE("--verify-each names the pass that breaks an invariant of the IR", "[library]") {
  CHECK_THROWS_WITH(runFaultyPass(changeInSecret, kSample, "--verify-each"), hasText("reported no change"));
  CHECK_THROWS_WITH(runFaultyPass(useBeforeDefinition, kSample, "--verify-each"), hasText("table lacks failed"));
  CHECK_THROWS_WITH(runFaultyPass(decorateTypeInSecret, kSample, "--verify-each"), hasText("facts of a type"));
  CHECK(optimized(assembleText(kSample), "--verify-each") == optimized(assembleText(kSample)));
}

TEST_CASE("the pass table names every pass of the pipelines", "[library]") {
  Settings settings = parseFlags(splitFlags("-Os -O"));
  settings.timePasses = true;
  for (const PassTime& time : optimizeModule(assembleText(kSample), settings).times) {
    CHECK(time.pass != nameOf(multiplyAsIntegers));
  }
}

}  // namespace
}  // namespace spvopt::test
