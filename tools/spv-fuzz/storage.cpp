// The storage family: the shapes that scoped-storage promotion looks for, and their near misses.
//
// Programs grow from the rules below. `$name` is one of the rules for that name; a few names depend on the context:
//
//   $place   one of the few places in memory that this part of the program keeps going back to
//   $new     a new loop counter, and $same that counter again; $lanes and $trips are the bodies of its loop
//   $lane    a counter below 4, or a constant; $trip is any counter, which is below 8
//
// Each invocation keeps to its own part of every writable buffer, so there is no race. `far` is out of bounds and only
// used where `zero` keeps the code from running: a copy that touches it has touched what the program would not.
// `mine` is out of bounds in one invocation, and is checked before each use. `pitch` lets the rows of a block overlap
// in some invocations, and not in others.

#include <map>

#include "spv-fuzz/family.hpp"
#include "spv-fuzz/placeholders.hpp"

namespace spvopt::fuzz {
namespace {

constexpr std::string_view kPrelude = R"(#version 450
layout(local_size_x = 4, local_size_y = 2) in;
struct Item { uint a; uvec2 b; uint c[2]; };
struct Row { uint head; uint cell[40]; };
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Words { uint dst[]; };
layout(binding = 1) buffer Pairs { uvec2 pairs[]; };
layout(binding = 2) buffer Shapes { uvec4 quads[32]; Item items[16]; uint grid[16][4][4]; Row rows[32]; uint sums[16]; };
layout(binding = 3) writeonly buffer Sink { Row sink[]; };
layout(binding = 4) coherent buffer Seen { uint seen[]; };
layout(push_constant) uniform Push { uint n0, n1, n2, zero, far, cut, firstPitch; };
shared uint own[8], plane[2][4], tile[8][4], ring[8];
uint calls = 3u, scratch, table[4] = uint[](5u, 6u, 7u, 8u);
#define me (gl_WorkGroupID.x * 8u + gl_LocalInvocationIndex)
#define here gl_LocalInvocationIndex
#define id gl_LocalInvocationID
uint next(uint x) { calls += x; table[x & 3u] ^= calls; return calls + table[1]; }
uint mixed(uint x) { scratch = x * 3u; if (x > 99u) scratch ^= n1; return scratch; }
void bump(uint x) { dst[me * 64u + 1u] += x; }
void fill(out Row row, uint x) {
  Row made;
  made.head = x;
  for (uint k = 0u; k < 40u; ++k) made.cell[k] = x * k;
  row = made;
}
void main() {
  uint base = me * 64u, acc = src[me], mine = me == 5u ? far : base + 9u, pitch = firstPitch ^ (me >> 2 & 1u);
  own[here] = acc; plane[id.y][id.x] = 1u; ring[here] = 2u;
  for (uint k = 0u; k < 4u; ++k) tile[here][k] = k;
)";

constexpr std::string_view kEpilogue = "  sums[me] = acc + own[here] + plane[id.y][id.x] + tile[here][acc & 3u];\n}\n";

using Texts = std::vector<std::string_view>;

const std::map<std::string_view, Texts>& rules() {
  static const std::map<std::string_view, Texts> kRules = {
      {"part",
       {"$loop", "$loop", "$loop", "$loop", "$loop $update", "if ($test) { $loop }", "$result", "$result",
        "for (uint $new = 0u; $same < $count; ++$same) { $checked }",
        "for (uint $new = 0u; $same < $count; ++$same) { $block }",
        "for (uint $new = 0u; $same < $count; ++$same) { $result }", "acc += next(acc) + mixed(acc);",
        "ring[here] = acc; barrier(); acc += ring[(here + 1u) & 7u]; barrier();",
        "for (uint $new = 0u; $same < n0; ++$same) { ring[here] += acc; barrier(); acc ^= ring[7u-here]; barrier(); }",
        "barrier(); acc += $stranger; barrier();"}},
      {"stranger", {"own[here ^ 1u]", "plane[id.y][3u - id.x]", "plane[0][id.x]", "tile[id.x][1]"}},
      {"loop",
       {"for (uint $new = 0u; $same < $count; ++$same) { $trips }",
        "for (uint $new = 0u; $same < $count; ++$same) { $trips }",
        "for (uint $new = $count; $same > 0u; --$same) { $trips }",
        "{ uint $new = 0u; do { $trips } while (++$same < $count); }",
        "{ uint $new = 0u; while (++$same < 6u && ($place & 7u) != 0u) { $trips } }",
        "for (uint $new = 0u; $same < ($place & 3u); ++$same) { $trips }",
        "for (uint $new = 0u;; ++$same) { if ($same >= $count) break; $trips }"}},
      {"inner",
       {"for (uint $new = 0u; $same < 4u; ++$same) { $lanes }", "for (uint $new = 0u; $same < 4u; ++$same) { $lanes }",
        "for (uint $new = 1u; $same < 3u; ++$same) { $lanes }", "for (uint $new = 3u; $same != 0u; --$same) { $lanes }",
        "for (uint $new = 0u; $same <= 2u; $same += 2u) { $lanes }",
        "{ uint $new = 0u; do { $lanes } while (++$same < 3u); }",
        "for (uint $new = 0u; $same < min(n1, 4u); ++$same) { $lanes }", "$loop"}},
      {"count", {"n0", "n0", "n1", "n2", "zero", "5u", "2u", "(src[me] & 3u)"}},
      {"statement",
       {"$update", "$update", "$update", "$update", "$update", "$inner", "$inner", "$inner", "if ($test) { $update }",
        "if ($test) { $update } else { $update }", "if ($test) { $update $leave }", "if ($test) { $inner }", "$rarely",
        "$check"}},
      {"check",
       {"if (me + $trip >= cut) $leave", "if (me + $trip >= cut) $return", "if (src[me + $trip] < 3u) $leave",
        "if (me == cut) { $update $return }", "if (!(me < cut + 2u)) break;",
        "if (mine >= uint(dst.length())) break; dst[mine] += acc;"}},
      {"checked",
       {"$check $update", "$check $check $update", "$check $update $check $update",
        "if ($test) { $update } $check $update"}},
      {"block",
       {"$rows", "$rows", "$rows", "$check $rows", "$rows $update", "$cell += acc; $cell ^= $value; $cell += 7u;"}},
      {"rows",
       {"for (uint $new = 0u; $same < 2u; ++$same) { $columns }",
        "for (uint $new = 0u; $same < 3u; ++$same) { $columns }"}},
      {"columns", {"for (uint $new = 0u; $same < 3u; ++$same) { $cells }"}},
      {"cell", {"dst[base + 30u]", "dst[base + 32u]", "dst[base + 30u + pitch]", "dst[base + 31u + 2u * pitch]"}},
      {"leave", {"break;", "break;", "continue;", "$return"}},
      {"update",
       {"$place += $value;", "$place = $place * 3u + $value;", "$place = $value;", "acc = acc * 5u + $place;",
        "$place ^= $value;", "$place += acc;"}},
      {"rarely",
       {"if (zero != 0u) dst[far] += acc;", "if (zero != 0u) acc += dst[far + 1u];",
        "if (zero != 0u) sums[src[far] + (acc & 1u)] = acc;",
        "for (uint $new = 0u; $same < zero; ++$same) dst[far + 2u] += acc;", "acc += atomicAdd(dst[base + 1u], 1u);",
        "seen[me] += acc;", "memoryBarrierBuffer();", "bump(acc);", "acc += next($trip);",
        "quads[me * 2u] += uvec4(acc);", "quads[me * 2u].yz = quads[me * 2u].zx + acc;",
        "{ Item item = items[me]; item.a += acc; item.c[1] ^= item.b.y; items[me] = item; }",
        "switch (acc & 3u) { case 0u: $update case 1u: $update break; default: $update }"}},
      {"value", {"acc", "src[$trip]", "src[me + 1u]", "src[me + $lane]", "$trip", "$place", "7u"}},
      {"test", {"(acc & 3u) == 1u", "(acc & 1u) == 0u", "$trip == 1u", "n1 > 2u", "zero != 0u", "$place < acc"}},
      {"offset",
       {"0u", "1u", "1u", "2u", "5u", "n1", "$lane", "$lane", "3u - $lane", "2u * $lane + 1u", "16u * $lane + $lane",
        "$lane + $lane", "4u + $lane", "(acc & 3u)", "$trip", "(src[me] & 7u)", "(sums[me] & 7u)"}},
      {"result",
       {"{ Row row; $fill $meanwhile $copy }", "{ Row row; $fill $meanwhile $copy }", "{ Row row; $fill $copy }",
        "{ Row row; fill(row, acc); $copy }", "fill(rows[me * 2u + 1u], acc);",
        "{ Row row; $fill for (uint $new=0u; $same<2u; ++$same) { row.cell[acc%40u]++; rows[me*2u+$same]=row; } }"}},
      {"fill",
       {"row.head = acc; for (uint $new = 0u; $same < 40u; ++$same) row.cell[$same] = src[$same] + acc;",
        "for (uint $new = 0u; $same < 40u; ++$same) row.cell[39u - $same] = acc ^ $same; row.head = 1u;",
        "row.head = 2u; for (uint $new = 0u; $same < 40u; ++$same) row.cell[$same] = rows[me * 2u].cell[39u - $same];",
        "row = rows[me * 2u + 1u]; row.cell[acc % 40u] = acc;"}},
      {"meanwhile",
       {"acc += row.cell[acc % 40u];", "row.cell[acc % 40u] += 9u;", "acc += rows[me * 2u].cell[3];",
        "rows[me * 2u].head = acc;", "acc = acc * 3u + 1u;", "if ($test) $return", "memoryBarrierBuffer();", "$loop"}},
      {"copy",
       {"$target = row;", "$target = row;", "$target = row;", "if ($test) $target = row;",
        "$target = row; acc += row.cell[acc % 40u];", "$target = row; $target = row;"}},
      {"target", {"rows[me * 2u]", "rows[me * 2u + (acc & 1u)]", "sink[me * 8u + $trip]", "sink[me * 8u]"}},
  };
  return kRules;
}

/// Places that may overlap stand together, so that a part of a program often gets some of each other's.
const std::vector<Texts>& placeFamilies() {
  static const std::vector<Texts> kFamilies = {
      {"dst[base + $offset]"},
      {"dst[base + $lane]", "dst[base + 3u - $lane]", "dst[base + 2u]", "dst[base + 8u]"},
      {"dst[base + 1u]", "dst[base + 2u]", "dst[base + 16u * $lane + $lane]", "pairs[me * 32u].y"},
      {"quads[me * 2u].x", "quads[me * 2u].z", "quads[me * 2u][$lane]", "quads[me * 2u + 1u].w"},
      {"items[me].a", "items[me].b.y", "items[me].c[$lane & 1u]", "grid[me][$lane][$lane]", "grid[me][1][$lane]"},
      {"own[here]", "plane[id.y][id.x]", "tile[here][$lane]", "tile[here][2]", "table[$lane]", "dst[base]"},
  };
  return kFamilies;
}

class Generator {
 public:
  explicit Generator(Random& random) : random_(random), hasBarriers_(random.percent(30)) {}

  std::string part() {
    const Texts family = random_.pick(placeFamilies());
    places_.clear();
    for (uint32_t count = random_.between(1, 3); count > 0; --count) places_.push_back(random_.pick(family));
    std::string_view text = pickRule("part");
    while (!hasBarriers_ && text.find("barrier()") != std::string_view::npos) text = pickRule("part");
    return "  " + expand(text) + "\n";
  }

 private:
  struct Counter {
    std::string name;
    bool isLane;
  };

  std::string_view pickRule(std::string_view name) { return random_.pick(rules().at(name)); }

  // NOLINTBEGIN(misc-no-recursion): the depth is bounded by kDeepestLoop.
  std::string expand(std::string_view text) {
    std::string counter;
    return fillPlaceholders(text, [&](std::string_view name) {
      if (name == "new") counter = "i" + std::to_string(counterCount_++);
      return name == "new" || name == "same" ? counter : fill(name, counter);
    });
  }

  std::string fill(std::string_view name, const std::string& counter) {
    constexpr size_t kDeepestLoop = 3;
    if (name == "place") return expand(random_.pick(places_));
    if (name == "lane" || name == "trip") return pickCounter(name == "lane");
    if (name == "checked" || name == "block" || name == "columns" || name == "cells") return nested(name, counter);
    if (name == "lanes" || name == "trips") return body({counter, name == "lanes"});
    if (name == "inner" && counters_.size() == kDeepestLoop) return fill("update", counter);
    // Every invocation must reach every barrier.
    if (name == "return") return hasBarriers_ ? "acc += 1u;" : "{ sums[me] = acc; return; }";
    return expand(pickRule(name));
  }

  std::string body(Counter counter) {
    counters_.push_back(std::move(counter));
    std::string statements;
    for (uint32_t count = random_.between(1, counters_.size() == 1 ? 3 : 2); count > 0; --count) {
      statements += "\n" + std::string(2 + 2 * counters_.size(), ' ') + expand("$statement");
    }
    counters_.pop_back();
    return statements;
  }

  /// Expands the body of a loop that has a rule of its own. `$cells` updates the element of the two innermost counters.
  std::string nested(std::string_view name, const std::string& counter) {
    counters_.push_back({counter, name == "columns" || name == "cells"});
    std::string text;
    if (name == "cells") {
      const std::string& row = counters_[counters_.size() - 2].name;
      const std::string cell = "dst[base + 30u + " + row + " * pitch + " + counter + "]";
      text = cell + " = " + cell + " * 3u + " + row + " + acc;";
    } else {
      text = expand(pickRule(name));
    }
    counters_.pop_back();
    return text;
  }
  // NOLINTEND(misc-no-recursion)

  std::string pickCounter(bool mustBeLane) {
    std::vector<std::string> names;
    for (const Counter& counter : counters_) {
      if (counter.isLane || !mustBeLane) names.push_back(counter.name);
    }
    return names.empty() ? std::to_string(random_.below(4)) + "u" : random_.pick(names);
  }

  Random& random_;
  bool hasBarriers_;
  Texts places_;
  std::vector<Counter> counters_;
  unsigned counterCount_ = 0;
};

}  // namespace

Program generateStorage(Random& random) {
  Program program{.source = std::string(kPrelude), .workgroups = {2, 1, 1}};
  Generator generator(random);
  for (uint32_t parts = random.percent(75) ? 1 : 2; parts > 0; --parts) program.source += generator.part();
  program.source += kEpilogue;
  program.staysInBounds =
      program.source.find("[far") != std::string::npos || program.source.find("[mine") != std::string::npos;
  program.pushConstants = {random.between(1, 6),  random.below(6),    random.below(3), 0, 1U << 20,
                           random.between(6, 20), random.below(7) - 2};
  constexpr size_t kWords[] = {64, 1024, 2048, 128 * 41, 16};
  for (uint32_t binding = 0; binding < std::size(kWords); ++binding)
    program.buffers[binding] = random.words(kWords[binding]);
  return program;
}

}  // namespace spvopt::fuzz
