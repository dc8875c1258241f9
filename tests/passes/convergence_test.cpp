// Operations that must keep the set of invocations that run them together. Lavapipe gives the right result wherever
// they stand, so these tests look at the construct that holds them.

#include <functional>

#include "analysis/control_flow.hpp"
#include "analysis/pointer_path.hpp"
#include "binary/reader.hpp"
#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kDeclarations = R"(#version 460
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 64) in;
struct Row { uint cell[40]; };
layout(binding = 0) buffer Out { uint o[]; };
layout(binding = 1) buffer In { uint v[64]; Row row; uint rest[]; } picked[4];
layout(binding = 2) uniform Table { uvec4 v[8]; } pickedTable[4];
layout(binding = 3) uniform utexture2D pickedTexture[4];
layout(binding = 4) uniform sampler pickedSampler[4];
layout(binding = 5, r32ui) uniform uimage2D pickedImage[4];
layout(binding = 6) uniform utexture2D oneTexture;
layout(binding = 7) writeonly buffer Sink { Row row; } pickedSink[4];
layout(push_constant) uniform Push { uint n; };
#define me gl_LocalInvocationIndex
#define mine (me & 3)
#define WATERFALL(access) for (;;) { uint u = subgroupBroadcastFirst(mine); if (u == mine) { access; break; } }
#define EACH(access) for (uint u = 0; u < n; ++u) if (u == mine) { access; }
bool isActive(uint kind) { switch (kind) { case 0: case 1: case 2: return true; default: return false; } }
uint fetchOnce(utexture2D image) {
  uint r;
  WATERFALL(r = texelFetch(image, ivec2(0), 0).x)
  return r;
}
)";

using Predicate = std::function<bool(const Instruction&)>;

/// How many of the instructions for which a predicate holds stand in which kind of construct.
struct Placement {
  int inLoop = 0;
  int inSwitch = 0;
  int elsewhere = 0;
};

Placement placementAfterOptimizing(const Words& input, const Predicate& counts) {
  // Unless it is asked for, a guarded access is not promoted at all.
  const std::unique_ptr<Module> module = readModule(optimized(input, "--promote-bindings=0:0,0:1,0:7"));
  Placement placement;
  for (const Function* function : module->functions()) {
    const auto flow = controlFlowOf(*function);
    for (Block* block : flow->blocks()) {
      int& count = flow->loopOf(block)               ? placement.inLoop
                   : flow->enclosingBreakable(block) ? placement.inSwitch
                                                     : placement.elsewhere;
      for (const Instruction* instruction : block->instructions()) count += counts(*instruction) ? 1 : 0;
    }
  }
  return placement;
}

Placement placementAfterOptimizing(const std::string& body, const Predicate& counts) {
  const std::string main = "void main() { uint r = 0; " + body + " o[me] += r; }";
  return placementAfterOptimizing(compileGlsl(std::string(kDeclarations) + main), counts);
}

/// Whether it accesses a resource whose name starts with "picked".
bool accessesPicked(const Instruction& instruction) {
  if (instruction.is(Op::Load, Op::Store, Op::ArrayLength) && !instruction.type()->containsOpaque()) {
    return rootOf(instruction.operand(0))->name().starts_with("picked");
  }
  return instruction.is(Op::ImageFetch, Op::ImageSampleExplicitLod, Op::ImageQuerySizeLod, Op::ImageRead,
                        Op::ImageWrite);
}

TEST_CASE("an access through a descriptor array stays in the loop where its index is uniform", "[convergence]") {
  for (const char* body : {
           "WATERFALL(r = picked[u].v[0])",
           "WATERFALL(picked[u].v[me] = 1)",
           "WATERFALL(r = picked[u].rest.length())",
           "WATERFALL(r = pickedTable[u].v[1].x)",
           "WATERFALL(r = texelFetch(pickedTexture[u], ivec2(0), 0).x)",
           "WATERFALL(r = textureSize(pickedTexture[u], 0).x)",
           "WATERFALL(r = textureLod(usampler2D(oneTexture, pickedSampler[u]), vec2(0), 0).x)",
           "WATERFALL(r = imageLoad(pickedImage[u], ivec2(0)).x)",
           "WATERFALL(imageStore(pickedImage[u], ivec2(me), uvec4(1)))",
           // The callee is cleaned up before its argument is known.
           "r = fetchOnce(pickedTexture[mine]) + fetchOnce(pickedTexture[3 - mine]);",
           // Threading would turn the flag into a break.
           "bool done = false; for (uint u = 0; !done; ++u) if (u == mine) { r = picked[u].v[0]; done = true; }",
           // Promotion would store after the loop, and load the index of another store there.
           "EACH(picked[mine].v[me] += 7)",
           "EACH(o[picked[mine].v[me]] += u)",
           // Forwarding would read the copy at its source.
           "uvec4 copy[8]; WATERFALL(copy = pickedTable[u].v) r = copy[me & 7].x;",
       }) {
    INFO(body);
    const Placement placement = placementAfterOptimizing(body, accessesPicked);
    CHECK(placement.inLoop > 0);
    CHECK(placement.inSwitch + placement.elsewhere == 0);
  }
}

TEST_CASE("an image that was picked before the loop is still read in it", "[convergence]") {
  const Words input = compileGlsl(R"(Texture2D<uint> images[4];
    RWStructuredBuffer<uint> results;
    [numthreads(64, 1, 1)] void main(uint me : SV_GroupIndex) {
      Texture2D<uint> image = images[me & 3];
      uint r;
      for (uint u = 0;; ++u) if (u == (me & 3)) { r = image.Load(int3(0, 0, 0)); break; }
      results[me] = r;
    })",
                                  "comp", "-D -e main -Od --auto-map-bindings");
  CHECK(placementAfterOptimizing(input, accessesPicked).inLoop == 1);
}

TEST_CASE("a result is not built through a descriptor that is only uniform at the copy", "[convergence]") {
  const auto storesInLoop = [](const std::string& index) {
    return placementAfterOptimizing(
               "Row row; for (uint j = 0; j < 40; ++j) row.cell[j] = j * n; pickedSink[" + index + "].row = row;",
               accessesPicked)
        .inLoop;
  };
  CHECK(storesInLoop("gl_SubgroupID") == 0);
  CHECK(storesInLoop("2") == 1);
}

TEST_CASE("an access may leave its loop if its descriptor is NonUniform or the same everywhere", "[convergence]") {
  for (const char* body : {"EACH(picked[nonuniformEXT(mine)].v[me] += 7)", "EACH(picked[2].v[me] += 7)",
                           "EACH(picked[n].v[me] += 7)", "WATERFALL(r = picked[nonuniformEXT(u)].v[0])"}) {
    INFO(body);
    CHECK(placementAfterOptimizing(body, accessesPicked).elsewhere > 0);
  }
}

TEST_CASE("invocations still meet again between a convergent operation and a break", "[convergence]") {
  const Predicate hasOnlyBreakAhead = [](const Instruction& instruction) {
    if (!instruction.is(Op::GroupNonUniformIAdd)) return false;
    const auto flow = controlFlowOf(*instruction.block()->function());
    const Block* next = instruction.block()->terminator()->blockOperand(0);
    return flow->predecessors(next).size() == 1 || next == flow->enclosingLoop(instruction.block())->merge();
  };
  const Placement placement = placementAfterOptimizing(
      "for (uint u = 0;; ++u) { bool done = false; if (u == mine) { r = subgroupAdd(1u); done = true; } if (done) "
      "break; }",
      hasOnlyBreakAhead);
  CHECK(placement.inLoop + placement.elsewhere == 0);
}

TEST_CASE("a convergent operation does not move into a case of a switch", "[convergence]") {
  const Predicate isSum = [](const Instruction& instruction) { return instruction.is(Op::GroupNonUniformIAdd); };
  for (const char* body : {
           "if (isActive(o[me])) r = subgroupAdd(1u);",
           "if (!isActive(o[me])) r = subgroupAdd(1u);",
           "bool on = true; switch (o[me]) { case 5: on = false; } if (on) r = subgroupAdd(1u);",
       }) {
    INFO(body);
    const Placement placement = placementAfterOptimizing(body, isSum);
    CHECK(placement.elsewhere == 1);
    CHECK(placement.inSwitch == 0);
  }
  const Predicate isDivision = [](const Instruction& instruction) { return instruction.is(Op::UDiv); };
  CHECK(placementAfterOptimizing("if (isActive(o[me])) r = n / me;", isDivision).inSwitch == 1);
}

}  // namespace
}  // namespace spvopt::test
