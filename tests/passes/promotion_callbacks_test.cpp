#include <cstring>

#include "driver/words.hpp"
#include "spvopt/spvopt.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"
#include "support/paths.hpp"
#include "support/sandbox.hpp"

namespace spvopt::test {
namespace {

using promotion::Builder;
using promotion::Region;
using promotion::Storage;
using promotion::Value;

constexpr std::string_view kRun = "groups=2 push=20";

/// One loop with three regions: four weights that are read, four sums that are updated, and a count.
const Words& kernel() {
  static const Words words = optimized(compileGlsl(R"(#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Weights { uint weights[]; };
layout(binding = 1) buffer Sums { uint sums[]; };
layout(binding = 2) buffer Counts { uint counts[]; };
layout(push_constant) uniform Shape { uint n; };
uint spare[6];
void main() {
  uint i = gl_GlobalInvocationID.x;
  spare[i % 6] = i;
  counts[i] = spare[i % 6];
  for (uint j = 0; j < n; ++j) {
    for (uint lane = 0; lane < 4; ++lane) sums[i * 4 + lane] += weights[i * 4 + lane] * j;
    counts[i] += j;
  }
})"),
                                       "--mem2reg");
  return words;
}

/// Runs the pass without the clean-up that would dissolve what the callbacks emit.
Result promote(const promotion::Options& options) {
  return optimize(kernel(), {.flags = {"--promote-in-loops", "--remarks"}, .promotion = options});
}

bool isSums(const Region& region) { return region.binding == promotion::Binding{0, 1}; }

/// Emits code, a variable, types and constants that the kernel lacks.
void litter(Builder& builder, Storage storage) {
  const Value type = builder.arrayType(builder.boolType(), 77);
  const Value variable = builder.variable(storage, type, "litter");
  builder.ifThen(builder.constant(builder.boolType(), 1), [&] { builder.store(variable, builder.constant(type, 1)); });
}

TEST_CASE("callbacks see each region's shape, and all are allocated before any is released", "[promotion]") {
  std::string log;
  const auto logged = [&](const std::string& step, const promotion::Options::Step& then) {
    return [&log, step, then](Builder& builder, const Region& region, Value storage) {
      log += step + " " + region.name + "; ";
      return then(builder, region, storage);
    };
  };
  const Result result = promote({.allocate =
                                     [&](Builder& builder, const Region& region) {
                                       log += "allocate " + region.name;
                                       for (const uint32_t extent : region.shape) log += " " + std::to_string(extent);
                                       log += "; ";
                                       return promotion::defaultAllocate(builder, region);
                                     },
                                 .copyIn = logged("in", promotion::defaultCopyIn),
                                 .copyOut = logged("out", promotion::defaultCopyOut),
                                 .release = logged("release", promotion::defaultRelease)});
  CHECK(log ==
        "allocate Weights 4; in Weights; allocate Sums 4; in Sums; out Sums; allocate Counts; in Counts; out Counts; "
        "release Counts; release Sums; release Weights; ");
  CHECK(result.words == promote({}).words);
  requireSameResults(kernel(), result.words, kRun);
}

TEST_CASE("a callback that fails leaves no trace", "[promotion]") {
  const Storage storage = GENERATE(Storage::Local, Storage::Workgroup);
  const auto fail = [&](Builder& builder, const Region&, Value) {
    litter(builder, storage);
    return false;
  };
  // No dead code is removed here, so nothing can hide what is left behind.
  const auto raw = [](const promotion::Options& options) {
    return optimize(kernel(), {.flags = {"--promote-in-loops"}, .promotion = options}).words;
  };
  CHECK(raw({}) != kernel());
  CHECK(raw({.allocate = [&](Builder& builder, const Region&) { return litter(builder, storage), Value(); }}) ==
        kernel());
  CHECK(raw({.copyIn = fail}) == kernel());
  CHECK(raw({.bindings = {{0, 1}, {0, 2}}, .copyOut = fail}) == kernel());
  CHECK(raw({.release = fail}) == kernel());

  const auto failForSums = [&](Builder& builder, const Region& region, Value allocated) {
    return isSums(region) ? fail(builder, region, allocated) : promotion::defaultCopyOut(builder, region, allocated);
  };
  CHECK(raw({.copyOut = failForSums}) == raw({.bindings = {{0, 0}, {0, 2}}}));
  CHECK_THAT(promote({.copyOut = failForSums}).remarks.at(0),
             hasText("'Sums' stays in memory in this loop: a callback failed"));
}

TEST_CASE("the allocation may return storage that the shader has", "[promotion]") {
  const Result result = promote({.bindings = {{0, 1}}, .allocate = [](Builder& builder, const Region&) {
                                   return builder.findVariable("spare");
                                 }});
  REQUIRE(result.error.empty());
  CHECK(countLines(result.words, "OpVariable .* Function") == 0);
  requireSameResults(kernel(), result.words, kRun);
  CHECK(trafficOf(result.words, kRun).storageBuffers().stores == 16 * (4 + 1 + 20));
}

TEST_CASE("storage that does not fit, and a misuse of the builder, are errors", "[promotion]") {
  const auto errorFor = [](const std::function<Value(Builder&, const Region&)>& allocate) {
    return promote({.bindings = {{0, 1}}, .allocate = allocate}).error;
  };
  const auto array = [](Storage storage, bool ofBool, uint32_t length) {
    return [=](Builder& builder, const Region& region) {
      return builder.variable(storage, builder.arrayType(ofBool ? builder.boolType() : region.elementType, length), "");
    };
  };
  CHECK_THAT(errorFor(array(Storage::Local, false, 3)), hasText("'Sums' is too small: it holds 3 of 4 elements"));
  CHECK_THAT(errorFor(array(Storage::Local, true, 4)), hasText("has the wrong type"));
  CHECK_THAT(errorFor(array(Storage::Workgroup, false, 4)), hasText("wrong storage class"));
  CHECK_THAT(errorFor([](Builder& builder, const Region&) { return builder.uintType(); }), hasText("is no variable"));
  CHECK_THAT(errorFor([](Builder& builder, const Region&) { return builder.load({}); }),
             hasText("uses an empty value"));
  CHECK(errorFor([](Builder&, const Region&) -> Value { throw std::runtime_error("no room"); }) ==
        "a promotion callback threw: no room");
  CHECK(errorFor([](Builder&, const Region&) -> Value { throw std::bad_alloc(); }) == "out of memory");
  CHECK_THAT(errorFor(nullptr), hasText("callback is empty"));
  const auto storeBool = [](Builder& builder, const Region&, Value) {
    builder.forEachElement([&](Value promoted) { builder.store(promoted, builder.constant(builder.boolType(), 1)); });
    return true;
  };
  CHECK_THAT(promote({.copyIn = storeBool}).error, hasText("stores a value of the wrong type"));
}

TEST_CASE("what a copy callback emits is what runs", "[promotion]") {
  constexpr uint32_t kOpIAdd = 128;
  const auto fillWithSeven = [](Builder& builder, const Region& region, Value) {
    builder.forEachElement([&](Value promoted) { builder.store(promoted, builder.constant(region.elementType, 7)); });
    return true;
  };
  const auto addOne = [](Builder& builder, const Region& region, Value) {
    builder.forEachCopied([&](Value original, Value promoted) {
      const Value one = builder.constant(region.elementType, 1);
      builder.store(original, builder.emit(kOpIAdd, region.elementType, {builder.load(promoted), one}));
    });
    return true;
  };
  const Result result = promote({.bindings = {{0, 2}}, .copyIn = fillWithSeven, .copyOut = addOne});
  CHECK(resultOf(result.words, kRun, 2).values<uint32_t>()[5] == 7 + 19 * 20 / 2 + 1);
}

TEST_CASE("--promote-bindings chooses what is promoted", "[promotion]") {
  const auto stores = [](const char* flags) {
    return trafficOf(optimized(kernel(), flags), kRun).storageBuffers().stores;
  };
  CHECK(stores("--promote-in-loops --promote-bindings=0:2,1:1") == 16 * (80 + 2));
  CHECK(stores("--promote-in-loops --promote-bindings=0:2 --promote-bindings=0:1") == 16 * (4 + 2));
  for (const char* list : {"", "0", "0:1,", "0:x"}) {
    CHECK_THAT(optimize(kernel(), {.flags = {std::string("--promote-bindings=") + list}}).error,
               hasText("--promote-bindings"));
  }
}

TEST_CASE_METHOD(Sandbox, "the example promotes its two operands, and marks their storage", "[promotion]") {
  write("in.spv", asBytes(kernel()));
  const std::string flags = GENERATE("", "--promote-in-loops");
  const CommandResult example = run(shellQuoted(buildPath("promote-operands")) + " in.spv out.spv " + flags);
  REQUIRE(example.status == 0);
  CHECK(example.out == "Weights: 4 of 4 elements\nSums: 4 of 4 elements\n");

  const std::string bytes = read("out.spv");
  Words output(bytes.size() / sizeof(uint32_t));
  std::memcpy(output.data(), bytes.data(), bytes.size());
  requireSameResults(kernel(), output, kRun);
  CHECK(trafficOf(output, kRun).storageBuffers().stores == 16 * (4 + 1 + 20));
  if (flags.empty()) return;
  CHECK(countLines(output, "OpStore .* %uint_3735928559") == 8);
  CHECK(countLines(output, "%(Weights|Sums)_promoted = OpVariable") == 2);
}

}  // namespace
}  // namespace spvopt::test
