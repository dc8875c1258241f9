// What the shaders under shaders/workgroup cannot show: results that differ on purpose, and the callbacks.

#include <sstream>

#include "spvopt/spvopt.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"
#include "support/shader_case.hpp"

namespace spvopt::test {
namespace {

using promotion::Builder;
using promotion::Region;
using promotion::Value;

constexpr const char* kSumOfWindow = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
void main() {
  uint sum = 0;
  for (uint j = 0; j < 32; ++j) sum += src[gl_GlobalInvocationID.x + j];
  dst[gl_GlobalInvocationID.x] = sum;
})";

/// The last invocation finds one element, a 1, and 31 places past the end.
uint32_t lastSum(const Words& module) {
  return resultOf(module, "buffer=0=64xu32=1,1,... buffer=1=64xu32", 1).values<uint32_t>().back();
}

Words optimizedWith(const Words& words, const promotion::Options& callbacks) {
  Options options;
  options.promotion = callbacks;
  const Result result = optimize(words, options);
  REQUIRE(result.error.empty());
  return result.words;
}

TEST_CASE("the part of a tile outside its buffer holds the padding") {
  const Words words = compileGlsl(kSumOfWindow);
  CHECK(lastSum(optimized(words)) == 1);
  CHECK(lastSum(optimized(words, "--workgroup-pad=7")) == 1 + 31 * 7);
  CHECK_THROWS_WITH(optimized(words, "--workgroup-pad=7x"), hasText("not a number"));
}

TEST_CASE("a kernel with very many buffers is left alone") {
  const auto isTiled = [](int buffers) {
    std::string source = kSumOfWindow;
    for (int i = 2; i < buffers; ++i) {
      const std::string name = "b" + std::to_string(i);
      std::ostringstream declaration;
      declaration << "layout(binding = " << i << ") buffer B" << i << " { uint " << name << "; };";
      source.insert(source.find("void"), declaration.str());
      source.insert(source.rfind('}'), name + " = sum;");
    }
    return countLines(optimized(compileGlsl(source)), "OpControlBarrier") > 0;
  };
  CHECK(isTiled(128));
  CHECK_FALSE(isTiled(129));
}

TEST_CASE("optimizing twice tiles and versions nothing again") {
  const std::string name =
      GENERATE("workgroup/fast_version.comp", "workgroup/zero_padded_window.comp",
               "workgroup/storage_only_elements.comp", "workgroup/matmul_rust_range.spvasm",
               "versioning/checked_sum.comp", "versioning/constant_count.comp", "versioning/unrolled_by_four.comp");
  CAPTURE(name);
  const Words once = optimized(loadShader(name).input);
  const Words twice = optimized(once);
  CHECK(countLines(once, "OpLoopMerge") > 1);
  CHECK(countLines(twice, "OpLoopMerge") == countLines(once, "OpLoopMerge"));
  CHECK(countLines(twice, "OpControlBarrier") == countLines(once, "OpControlBarrier"));
}

TEST_CASE("versioning stops at the module's budget for growth") {
  constexpr int kLoops = 200;
  std::string source = kSumOfWindow;
  source.erase(source.find("  for"));
  for (int i = 0; i < kLoops; ++i) {
    source += "for (uint j = 0; j < src[0]; ++j) sum = sum * 3 + src[gl_GlobalInvocationID.x * 99 + j];\n";
  }
  const auto loops =
      countLines(optimized(compileGlsl(source + "dst[0] = sum; }"), "--no-copy-to-workgroup"), "OpLoopMerge");
  CHECK(loops > kLoops);
  CHECK(loops < kLoops * 3 / 2);
}

TEST_CASE("callbacks allocate and fill a tile") {
  promotion::Options callbacks;
  std::vector<uint32_t> shape;
  int releases = 0;
  callbacks.allocate = [&](Builder& builder, const Region& region) {
    shape = region.shape;
    return builder.variable(region.storage, builder.arrayType(region.elementType, 100), "mine");
  };
  callbacks.copyIn = [](Builder& builder, const Region& region, Value storage) {
    builder.forEachElement([&](Value promoted) { builder.store(promoted, builder.constant(region.elementType, 5)); });
    return promotion::defaultCopyIn(builder, region, storage);
  };
  callbacks.release = [&](Builder&, const Region&, Value) { return ++releases > 0; };
  const Words output = optimizedWith(compileGlsl(kSumOfWindow), callbacks);
  CHECK(shape == std::vector<uint32_t>{95});
  CHECK(releases == 1);
  CHECK(countLines(output, "%mine = OpVariable .* Workgroup") == 1);
  CHECK(lastSum(output) == 1 + 31 * 5);
}

TEST_CASE("a copy to workgroup memory whose callback fails leaves no trace") {
  const Words words = compileGlsl(kSumOfWindow);
  promotion::Options callbacks;
  const auto fail = [](Builder& builder, const Region& region, Value) {
    builder.variable(region.storage, builder.arrayType(region.elementType, 3), "left_over");
    return false;
  };
  (GENERATE(true, false) ? callbacks.copyIn : callbacks.release) = fail;
  CHECK(optimizedWith(words, callbacks) == optimized(words, "--no-copy-to-workgroup"));
}

}  // namespace
}  // namespace spvopt::test
