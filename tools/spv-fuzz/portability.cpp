// The portability family: programs that a careless rewrite breaks on GPUs and in translators, more than on lavapipe.
//
// A program takes a few themes, so that a fault in one does not hide those in the others. `$name` is one of the rules
// for that name, and `$hazard` is a statement of one of the program's themes. Every loop counts with an `i` that
// shadows the one around it and stays below 4, and none uses `++`, for which glslang mixes signedness itself.
//
// These invariants make every program well defined on a device with robust buffer access:
// - A descriptor index is NonUniform, or the same in all invocations that reach the access.
// - Programs with subgroup operations reconverge maximally, and have none in a case that several values reach.
// - No read lies past a short binding. Stores may, and are discarded; nothing reads them back.
// - An invocation writes only its own part of a buffer. Workgroup variables get one value from all, or atomics.
// - Floats are precise, stay far from overflow and underflow, and meet only correctly rounded operations.

#include <algorithm>
#include <map>

#include "spv-fuzz/family.hpp"
#include "spv-fuzz/placeholders.hpp"

namespace spvopt::fuzz {
namespace {

constexpr uint32_t kWorkgroups = 2;
constexpr uint32_t kInvocations = kWorkgroups * 64;
constexpr uint32_t kDescriptors = 4;
constexpr uint32_t kRowWords = 40;

constexpr std::string_view kDeclarations = R"(#version 460
#extension GL_EXT_maximal_reconvergence : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_null_initializer : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
struct Row { uint cell[40]; };
layout(binding = 0) buffer Out { uvec4 results[]; };
layout(binding = 1) readonly buffer In { uint src[]; };
layout(binding = 1) readonly buffer SignedIn { int ints[]; };
layout(binding = 2) readonly buffer Table { uint head; uint v[4]; } tables[4];
layout(binding = 3) buffer Cells { uint v[128]; } cells[4];
layout(binding = 4) uniform Bank { uvec4 q[4]; } banks[4];
layout(binding = 5) readonly buffer Weights { uint weights[256]; };  // `taps` of them are bound.
layout(binding = 6) uniform Lights { uint count; uvec4 lights[64]; };  // `count` of them are bound.
layout(binding = 7) buffer Log { Row rows[]; };  // Fewer are bound than there are invocations.
layout(binding = 8) buffer Marks { uint marks[128]; };  // The same.
layout(push_constant) uniform Push { uint taps, trips, choice, zero; };
#define me gl_GlobalInvocationID.x
#define here gl_LocalInvocationIndex
)";

constexpr std::string_view kLocals = R"( {
  uint acc = src[me], kind = src[me + 128u] & 3u, i = 1u;
  int s = ints[me + 1u];
  precise float f = float(acc & 1023u) * 0.037;
)";

// Vulkan leaves the sign of a zero open.
constexpr std::string_view kEpilogue = "  results[me] = uvec4(acc, s, floatBitsToUint(abs(f)), f < 0.0);\n}\n";

using Texts = std::vector<std::string_view>;

struct Theme {
  std::string_view declarations;
  Texts statements;  ///< They may stand in any control flow.
  Texts parts;       ///< They stand at the top level, where all invocations reach their barriers.
  bool usesSubgroups = false;
  unsigned leastVulkanMinor = 1;
};

Theme waterfalls() {
  return {.declarations =
              "uint fetch(uint index) { for (;;) { uint u = subgroupBroadcastFirst(index);"
              " if (u == index) return tables[u].head; } }\n",
          .statements =
              {"{ uint x = $divergent; for (;;) { uint u = subgroupBroadcastFirst(x); if (u == x) { $use break; } } }",
               R"({ uint x = $divergent; bool done = false; while (!done) { uint u = subgroupBroadcastFirst(x);
                  if (u == x) { $use done = true; } } })",
               R"({ uint x = $divergent; bool done; do { uint u = subgroupMin(x); done = u == x; if (done) { $use } }
                  while (!done); })",
               R"({ uint x = $divergent; for (;;) { uint u = subgroupBroadcastFirst(x); if (u != x) continue; $use
                  break; } })",
               "{ uint u = $divergent; if (subgroupAllEqual(u)) { $use } else { $marked } }",
               "{ uint u = subgroupBroadcastFirst($divergent); $use }", "acc += fetch($divergent);"},
          .usesSubgroups = true};
}

Theme descriptorArrays() {
  return {.declarations = "uint headOf(uint index) { return tables[nonuniformEXT(index)].head; }\n",
          .statements = {
              "{ uint u = $divergent; for (uint i = 0u; i < $count; i += 1u) if (i == u) { $use } }",
              "{ uint u = $divergent; for (uint i = 0u; i < $count; i += 1u) if (i == u) { $use break; } }",
              "{ uint u = $divergent; if (u == $uniform) { $use } }",
              "{ uint u = $divergent; if (u == 0u) { $use } else if (u == 1u) { $use } else { $marked } }",
              "{ uint u = $divergent; switch (u) { case 1u: $use break; case 2u: $use break; default: $marked } }",
              "{ uint u = $uniform; $use }", "{ uint u = $divergent; $marked $marked }",
              "{ uint u = $divergent; for (uint i = 0u; i < $count; i += 1u) { $marked } }",
              "{ uint u = $uniform; if ($test) { $use u = choice; } $marked }", "acc += headOf($divergent);"}};
}

Theme subgroupOperations() {
  return {
      .declarations =
          "bool isActive(uint x) { switch (x) { case 0u: case 1u: case 2u: return true; default: return false; } }\n"
          "bool isRare(uint x) { switch (x) { case 1u: return false; default: return true; } }\n",
      .statements =
          {"acc += $collective;", "if (isActive($divergent)) acc += $collective;",
           "if (isRare($divergent)) acc += $collective; else $plain",
           R"({ bool on = false; switch ($divergent) { case 0u: case 3u: on = true; break; case 1u: $plain }
              if (on) acc += $collective; })",
           R"({ bool on = false; switch ($divergent) { case 0u: $plain case 2u: on = true; break; default: break; }
              if (on) acc += $collective; })",
           R"(switch ($divergent) { case 0u: acc += subgroupAdd(kind); break; case 2u: acc += subgroupAdd(kind); break;
              })",
           "for (uint i = 0u; i < 4u; i += 1u) if (i == $divergent) { acc += $collective; break; }",
           "{ uint last = 0u; for (uint i = 0u; i < kind; i += 1u) last = $collective; acc += last; }",
           "{ uint early = subgroupAdd(kind); if ($test) acc += early * 3u + subgroupAdd(kind); }",
           "{ uint early = $collective; if ($test) acc += early; }",
           "if ($test) acc += subgroupAdd(here); else acc += subgroupAdd(here);"},
      .usesSubgroups = true};
}

Theme mixedSignedness() {
  return {.statements = {"acc = acc * 3u + $unsigned;", "s = s * 5 + $signed;", "s = $signed;", "acc ^= $unsigned;",
                         "if ($unsigned < $unsigned) $plain", "if ($signed <= $signed) $plain",
                         "if ($unsigned == uint($signed)) $plain", "acc += floatBitsToUint(float($unsigned));",
                         "s += floatBitsToInt(float($signed));",
                         "{ uvec2 pair = uvec2(ivec2(s, $signed)) >> 3u; acc += pair.x ^ pair.y; }",
                         "{ ivec2 pair = ivec2(uvec2(acc, $unsigned)) / 3; s += pair.x | pair.y; }",
                         "for (int j = 0; uint(j) < trips; j += 1) acc += src[uint(j) + kind] >> uint(j);",
                         "for (int j = 0; j < int(taps); j += 1) s += ints[j] * int(here);"}};
}

Theme shortBindings() {
  return {
      .statements = {"for (uint j = 0u; j < taps; j += 1u) acc += weights[j] * (me + j);",
                     "for (uint j = 0u; j < 256u; j += 1u) { if (j >= taps) break; acc = acc * 3u + weights[j]; }",
                     "for (uint j = 0u; j < 8u; j += 1u) if (j < taps) acc += weights[j];",
                     "if (here < taps) acc += weights[here];", "acc += taps > 20u ? weights[20] : 1u;",
                     "for (uint j = 0u; j < zero; j += 1u) acc += weights[200];",
                     "for (uint j = 0u; j < count; j += 1u) acc += lights[j].y;",
                     "if (count > 40u && $test) acc += lights[40].x; if (count > 40u && $test) acc *= lights[40].z;",
                     "if (count > 2u) { $plain acc += lights[2].x; } if (count > 2u && $test) acc ^= lights[2].x;",
                     "for (uint i = 0u; i < $count; i += 1u) if (count > 3u) acc += lights[3].w + i;",
                     "{ Row row; $fill rows[me] = row; $reread }", "{ Row row; $fill $reread rows[me] = row; }",
                     "marks[me] = acc; $plain", "for (uint i = 0u; i < $count; i += 1u) marks[me] = acc + i;"},
      .parts = {"for (uint j = 0u; j < taps; j += 1u) acc += weights[j] * (me + j);",
                "{ Row row; $fill $reread rows[me] = row; }"}};
}

Theme sameValueFromAll() {
  return {
      .declarations = "shared Row agreed;\nshared uint total;\n",
      .parts = {R"({ Row row; for (uint j = 0u; j < 40u; j += 1u) row.cell[j] = $uniform;
                       for (uint j = 0u; j < taps; j += 1u) row.cell[src[j] % 40u] += 1u;
                       agreed = row; barrier(); acc += agreed.cell[here % 40u]; barrier(); })",
                R"({ Row row; for (uint j = 0u; j < 40u; j += 1u) row.cell[j] = src[j]; row.cell[src[0] % 40u] *= 3u;
                       agreed = row; barrier(); acc += agreed.cell[acc % 40u]; barrier(); })",
                R"({ uint sum = 0u; for (uint j = 0u; j < taps; j += 1u) sum += src[j];
                       total = sum; barrier(); acc += total; barrier(); })",
                "total = $uniform; acc += total; barrier();"}};
}

Theme nullInitializers() {
  return {.declarations =
              "struct Tally { uint sum; ivec2 range; };\nuvec2 kept = {};\n"
              "shared uint counter = {};\nshared uint bins[4] = {};\nshared Tally tally = {};\n"
              "shared uint own[64] = {};\nshared float untouched = {};\n",
          .statements = {"kept.y += acc; acc += kept.x + kept.y;",
                         "{ uint local[4] = {}; local[kind] = acc; acc += local[i]; }",
                         "own[here] += acc; acc ^= own[here] >> 1u;", "acc += uint(untouched) + uint(tally.range.y);"},
          .parts = {"atomicAdd(counter, $divergent); barrier(); acc += counter; barrier();",
                    "atomicAdd(bins[$divergent], 1u); barrier(); acc += bins[kind]; barrier();",
                    "if ($test) atomicOr(tally.sum, acc); barrier(); acc += tally.sum; barrier();"},
          .leastVulkanMinor = 3};
}

Theme fractions() {
  return {.statements = {
              "f = clamp($real + 0.3, -90.0, 90.0);", "f = clamp($real * $real + $real, -90.0, 90.0) + 0.01;",
              "f = (f + 0.1) + 0.7;", "f = (f + 1000.1) - 1000.1;", "f = clamp(f * 0.3 + f * 0.6, -9.0, 9.0) + 0.2;",
              "{ precise float x = $real, y = $real; if (x < y) $plain }",
              "{ precise float x = $real * 7.3; s += int(x); }",
              "for (uint j = 0u; j < taps; j += 1u) f += float(src[j] & 255u) * 0.013 * float(here & 7u);",
              "for (precise float x = 0.1; x < 0.65; x += 0.1) f += x;",
              "{ precise vec2 v = vec2(f, $real) * 0.7 + vec2(0.1, f); f = clamp(v.x - v.y, -90.0, 90.0) + 0.4; }"}};
}

const std::map<std::string_view, Texts>& rules() {
  static const std::map<std::string_view, Texts> kRules = {
      {"statement",
       {"$hazard", "$hazard", "$hazard", "$hazard", "$hazard $plain", "if ($test) { $statement }",
        "if ($test) { $statement } else { $statement }", "for (uint i = 0u; i < $count; i += 1u) { $statement }",
        "for (uint i = 0u; i < $count; i += 1u) { $statement if ($test) break; $plain }",
        "switch ($divergent) { case 0u: { $statement } break; case 2u: { $statement } break; default: $plain }"}},
      {"plain", {"acc = acc * 5u + 1u;", "acc ^= src[kind];", "acc += i;", "s -= 3;"}},
      {"test", {"(acc & 1u) == 0u", "kind != 2u", "here < 21u", "i == 1u", "trips > 2u", "s < 0"}},
      {"count", {"trips", "trips", "4u", "2u", "kind", "zero"}},
      {"uniform", {"choice", "gl_WorkGroupID.x", "(src[3] & 3u)", "2u"}},
      {"divergent", {"kind", "(here & 3u)", "(acc & 3u)", "((here >> 1u) & 3u)"}},
      // These index with `u`, which is uniform for a `use` only.
      {"use",
       {"acc += tables[u].head;", "acc = acc * 3u + tables[u].v[i];", "acc += banks[u].q[kind].y;",
        "cells[u].v[me] += 7u;", "cells[u].v[me] = acc;", "acc += atomicAdd(cells[u].v[me], 1u);",
        "acc += tables[u].head + tables[u].v[2];"}},
      {"marked",
       {"acc += tables[nonuniformEXT(u)].head;", "acc ^= banks[nonuniformEXT(u)].q[i].x;",
        "cells[nonuniformEXT(u)].v[me] += 7u;", "acc += tables[nonuniformEXT(u)].v[2];"}},
      {"collective",
       {"subgroupAdd(1u)", "subgroupAdd(acc)", "subgroupMax(here)", "subgroupBallot(true).x",
        "subgroupExclusiveAdd(kind)", "subgroupBroadcastFirst(here)", "uint(subgroupElect())",
        "uint(subgroupAny(kind == 1u))"}},
      {"unsigned",
       {"acc", "uint(s)", "uint(s)", "uint($signed)", "(uint(s) >> 28)", "($unsigned >> kind)", "(uint(s) & 2u)",
        "((uint(s) << 1) | acc)", "($unsigned / 7u)", "(uint(s) % 8u)", "min(uint(s), acc)", "(uint(s) + 0x80000000u)",
        "~uint(s)", "(s < 0 ? uint(s) : acc)", "bitfieldExtract(uint(s), 24, 8)"}},
      {"signed",
       {"s", "int(acc)", "int(acc)", "int($unsigned)", "(int(acc) >> 28)", "($signed >> 3)", "(int(acc) ^ s)",
        "($signed / 5)", "(int(acc >> 1u) % 4)", "max(int(acc), -9)", "(int(acc) * 4)", "(-int(acc))",
        "abs(int(acc) >> 1)", "(int(me) - 70)"}},
      {"fill",
       {"for (uint j = 0u; j < 40u; j += 1u) row.cell[j] = me + j;",
        "for (uint j = 0u; j < 40u; j += 1u) row.cell[39u - j] = acc ^ src[j];"}},
      {"reread",
       {"for (uint j = 0u; j < taps; j += 1u) acc += row.cell[j * 7u % 40u];", "acc += row.cell[acc % 40u];",
        "$plain"}},
      {"real",
       {"f", "f", "0.1", "-2.7", "(f * 0.3)", "(f / 4.0)", "(0.1 + 0.2)", "(1.1 * 1.3)", "(f - 0.7)", "float(kind)"}},
  };
  return kRules;
}

class Generator {
 public:
  explicit Generator(Random& random) : random_(random) {
    std::vector themes{waterfalls(),    descriptorArrays(), subgroupOperations(), mixedSignedness(),
                       shortBindings(), sameValueFromAll(), nullInitializers(),   fractions()};
    for (uint32_t count = random.between(1, 3); count > 0; --count) {
      const auto chosen = themes.begin() + random.below(themes.size());
      add(*chosen);
      themes.erase(chosen);
    }
  }

  unsigned leastVulkanMinor() const { return all_.leastVulkanMinor; }

  std::string source() {
    std::string text = std::string(kDeclarations) + declarations_ + "void main()";
    text.append(all_.usesSubgroups ? " [[maximally_reconverges]]" : "").append(kLocals);
    for (uint32_t count = random_.between(2, 5); count > 0; --count) {
      const bool isPart = !all_.parts.empty() && random_.percent(30);
      text += "  " + expand(isPart ? random_.pick(all_.parts) : "$statement") + "\n";
    }
    return text.append(kEpilogue);
  }

 private:
  void add(const Theme& theme) {
    declarations_ += theme.declarations;
    all_.statements.insert(all_.statements.end(), theme.statements.begin(), theme.statements.end());
    all_.parts.insert(all_.parts.end(), theme.parts.begin(), theme.parts.end());
    all_.usesSubgroups |= theme.usesSubgroups;
    all_.leastVulkanMinor = std::max(all_.leastVulkanMinor, theme.leastVulkanMinor);
  }

  std::string_view pickRule(std::string_view name, unsigned depth) {
    constexpr unsigned kMaxNesting = 2;
    if (name == "hazard") return all_.statements.empty() ? "$plain" : random_.pick(all_.statements);
    if (name == "statement" && depth >= kMaxNesting) return "$hazard";
    // Few of the rules for an expression lead to another, so expressions end soon without a limit.
    return random_.pick(rules().at(name));
  }

  std::string expand(std::string_view text, unsigned depth = 0) {
    return fillPlaceholders(text, [&](std::string_view name) { return expand(pickRule(name, depth), depth + 1); });
  }

  Random& random_;
  std::string declarations_;
  Theme all_;  ///< The union of the program's themes.
};

}  // namespace

Program generatePortability(Random& random) {
  Generator generator(random);
  Program program{.source = generator.source(),
                  .workgroups = {kWorkgroups, 1, 1},
                  .mustStayPortable = true,
                  .leastVulkanMinor = generator.leastVulkanMinor()};
  const uint32_t taps = random.between(1, 40);
  const uint32_t lights = random.below(6);
  program.pushConstants = {taps, random.between(1, 4), random.below(kDescriptors), 0};
  program.buffers[0] = random.words(kInvocations * 4);
  program.buffers[1] = random.words(kInvocations * 2);
  for (uint32_t element = 0; element < kDescriptors; ++element) {
    program.descriptorArrays[2].push_back(random.words(5));
    program.descriptorArrays[3].push_back(random.words(kInvocations));
    program.descriptorArrays[4].push_back(random.words(16));
  }
  program.buffers[5] = random.words(taps);
  program.buffers[6] = random.words(4 + lights * 4);
  program.buffers[6][0] = lights;
  program.buffers[7] = random.words(random.between(1, kInvocations - 1) * kRowWords);
  program.buffers[8] = random.words(random.between(1, kInvocations - 1));
  return program;
}

}  // namespace spvopt::fuzz
