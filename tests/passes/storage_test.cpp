// One row for each rule of scoped-storage promotion. A row that forbids something is written so that doing it anyway
// changes the results or the traffic.
#include "spvopt/spvopt.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

constexpr std::string_view kDeclarations = R"(#version 450
layout(local_size_x = 4, local_size_y = 2) in;
struct Item { uint a; uvec2 b; };
struct Row { uint cell[40]; };
layout(binding = 0) readonly buffer In { uint src[]; };
layout(binding = 1) buffer Out { uint dst[]; };
layout(binding = 1) buffer Pairs { uvec2 pairs[]; };
layout(binding = 2) buffer Shapes { uvec4 quads[8]; Item items[8]; Row rows[32]; coherent uint seen[8]; volatile uint flag[8]; };
layout(binding = 3) writeonly buffer Sink { Row sink[]; };
layout(push_constant) uniform Push { uint n, zero, far; };
shared uint slot[8], plane[2][4];
shared Row staged[8];
uint calls = 0, scratch;
#define i gl_LocalInvocationIndex
#define id gl_LocalInvocationID
#define LOOP for (uint j = 0; j < n; ++j)
#define LANES for (uint k = 0; k < 4; ++k)
#define FILL Row row; for (uint k = 0; k < 40; ++k) row.cell[k] = src[k] + i;
#define SAME Row row; for (uint k = 0; k < 40; ++k) row.cell[k] = src[k];
void bump() { dst[i] *= 2; }
uint square(uint x) { return x * x; }
uint twice(uint x) { scratch = x; return scratch + x; }
uint next() { return ++calls; }
void fill(out Row result) { FILL result = row; }
)";
constexpr std::string_view kRun = "push=10,0,100000000";
constexpr int kSame = -1;
constexpr const char* kWhateverTheGain = "--promote-bindings=0:1";

struct Case {
  const char* body;
  const char* remark;
  /// The scalars that each invocation loads from and stores to buffers afterwards.
  int loads = kSame;
  int stores = kSame;
  const char* flags = "";
};

void check(const Case& row, std::string_view environment = kDefaultEnvironment) {
  INFO(row.body);
  const Words input =
      compileGlsl(std::string(kDeclarations) + "void main() { " + row.body + " }", "comp", "", environment);
  const std::string flags = "--promote-storage --remarks --target-env=" + std::string(environment) + " " + row.flags;
  const Result result = optimize(input, {.flags = splitFlags(flags)});
  REQUIRE(result.error.empty());
  std::string remarks;
  for (const std::string& remark : result.remarks) remarks += remark + "\n";
  CHECK_THAT(remarks, hasText(row.remark));

  requireSameResults(input, result.words, kRun);
  const spvrun::Traffic after = trafficOf(result.words, kRun);
  CHECK(after.outOfBounds == 0);
  const bool needsBefore = row.loads == kSame || row.stores == kSame;
  const spvrun::ScalarCounts before = needsBefore ? trafficOf(input, kRun).storageBuffers() : spvrun::ScalarCounts();
  CHECK(after.storageBuffers().loads == (row.loads == kSame ? before.loads : 8ULL * row.loads));
  CHECK(after.storageBuffers().stores == (row.stores == kSame ? before.stores : 8ULL * row.stores));
}

TEST_CASE("a loop's region is copied in if it is read, and out if it is written", "[storage]") {
  for (const Case& row : std::initializer_list<Case>{
           {"LOOP dst[i] = j;", "1 element, copied out after it", 0, 1},
           {"uint s = 0; LOOP s += src[i] * j; dst[i] = s;", "1 element, copied in before it\n", 1, 1},
           {"LOOP { dst[i] += j; if (j == 4) break; if (j == i) return; }", "copied in before it, copied out", 1, 1},
           {"uint j = 0; do dst[i] += j + 1; while (++j < zero);", "copied in before it", 1, 1},
           {"LOOP dst[i] += square(j);", "is kept in a local", 1, 1},
           {"LOOP for (uint k = 0; k < n; ++k) dst[i] += k;", "copied in when first read", 1, 1, kWhateverTheGain},
           {"LOOP if (j > 2) dst[i] += j;", "copied in when first read", 1, 1, kWhateverTheGain},
           {"LOOP { if (float(j) * 0.5 > 3.0) break; dst[i] += j; }", "copied in when first read", 1, 1},
           {"LOOP LANES dst[i * 8 + 6 - 2 * k] += j;", "4 elements", 4, 4},
           {"LOOP LANES for (uint c = 0; c < 2; ++c) dst[i * 400 + k * 100 + c] += j;", "8 elements", 8, 8},
           {"LOOP LANES if (dst[i * 4 + k] != j && k == 2) dst[i * 4 + k] += 1;", "4 elements", 4, 1},
           {"LOOP dst[i * 4 + (j & 2)] += j;", "3 elements, copied in when first read", 2, 2, kWhateverTheGain},
           {"LOOP quads[i].xy += quads[i].zw;", "4 elements", 4, 2},
           {"LOOP { Item item = items[i]; item.b += item.a; items[i] = item; }", "1 element", 3, 3},
           {"slot[i] = 1; LOOP slot[i] += j; barrier(); dst[i] = slot[7 - i];", "'slot' is kept in a local"},
       }) {
    check(row);
  }
}

TEST_CASE("no copy touches what the loop would not have touched", "[storage]") {
  for (const Case& row : std::initializer_list<Case>{
           {"dst[i] = 1; for (uint j = 0; j < zero; ++j) dst[far] += j;", "is kept in a local"},
           {"dst[i] = 1; LOOP if (j == n + zero) dst[far] += j;", "is kept in a local", kSame, kSame, kWhateverTheGain},
           {"dst[i] = 1; LOOP { if (zero == 0) break; dst[far] += j; }", "is kept in a local"},
           {"dst[i] = 1; LOOP for (uint k = 0; k < zero; ++k) dst[far] += j;", "is kept in a local", kSame, kSame,
            kWhateverTheGain},
           {"dst[i] = 1; LOOP if (j == n + zero) dst[src[far] + (j & 1)] += j;", "2 elements", kSame, kSame,
            kWhateverTheGain},
           {"LOOP LANES { if (k == 1 + zero) break; dst[i * 4 + k] += j; }", "4 elements", 1, 1, kWhateverTheGain},
           {"dst[i] = 1; LOOP { if (far >= dst.length()) return; dst[far] += j; }", "copied in before it"},
           {"dst[i] = 1; LOOP { if (zero == 0) return; if (src[far] == j) break; dst[far] += j; }",
            "copied in before it"},
           {"dst[i] = 1; LOOP { if (float(j + zero) < 0.5) break; if (src[far] == j) break; dst[far] += j; }",
            "when first read"},
           {"LOOP { if (j == zero) { dst[i] = 7; return; } dst[i] += j; }", "is kept in a local", 0, 1},
           {"LOOP { if (j == zero) dst[i] = 7; if (zero == 0) break; dst[i] += j; }", "is kept in a local", 0, 1},
       }) {
    check(row);
  }
}

TEST_CASE("a region stays in memory where a local would cost more", "[storage]") {
  for (const Case& row : std::initializer_list<Case>{
           {"LOOP dst[i * 4 + (src[j] & 3)] += 1;", "would not become constant"},
           {"LOOP LANES { if (k == 1 + zero) break; dst[i * 4 + k] += j; }", "would not become constant"},
           {"LOOP if (j > 2) dst[i] += j;", "some trips skip its first read"},
           {"uint s = 1; LOOP if (j == n + zero) s += src[far]; dst[i] = s;", "some trips skip its first read"},
       }) {
    check(row);
  }
}

TEST_CASE("what may see or change the memory keeps it out of a local", "[storage]") {
  for (const Case& row : std::initializer_list<Case>{
           {"slot[i] = i; uint s = 0; LOOP { slot[i] += j; barrier(); s += slot[i ^ 1]; barrier(); } dst[i] = s;",
            "a barrier"},
           {"LOOP { dst[i] += j; memoryBarrierBuffer(); }", "a barrier"},
           {"LOOP { dst[i] *= 3; atomicAdd(dst[i], 1); }", "an atomic operation"},
           {"LOOP { dst[i] += j; bump(); }", "a call with effects"},
           {"LOOP seen[i] += j;", "a Volatile or Coherent access"},
           {"LOOP dst[i] += flag[i];", "a Volatile or Coherent access"},
           {"LOOP { dst[2 * i] += j; pairs[i].x *= 3; }", "may touch the same memory"},
           {"LOOP { dst[i * 16 + 3] += j; dst[i * 16 + j] *= 3; }", "may touch the same memory"},
           {"LOOP { dst[i] += j; dst[i + zero] *= 3; }", "may touch the same memory"},
           {"LOOP { dst[i] += j; dst[i + zero * zero] *= 3; }", "may touch the same memory"},
           {"LOOP dst[i] += src[j];", "may touch the same memory", kSame, kSame, "--assume-aliasing"},
           {"LOOP for (uint k = 0; k < 33; ++k) dst[i * 33 + k] += j;", "too large"},
       }) {
    check(row);
  }
}

TEST_CASE("a result is built in its target only where nothing can tell", "[storage]") {
  for (const Case& row : std::initializer_list<Case>{
           {"FILL row.cell[i] = 1; rows[i] = row;", "is built in its target", 40, 41},
           {"FILL row.cell[i] += 1; rows[i] = row;", "a store to its target may be discarded"},
           {"FILL row.cell[i] += 1; staged[i] = row; barrier(); dst[i] = staged[7 - i].cell[n];",
            "is built in its target"},
           {"SAME row.cell[n] += 1; staged[0] = row; barrier(); dst[i] = staged[0].cell[i];",
            "other invocations may store"},
           {"SAME row.cell[n] = 1; staged[0] = row; dst[i] = staged[0].cell[n];", "read an intermediate value"},
           {"SAME row.cell[n] = 1; rows[0] = row; dst[i] = rows[0].cell[n];", "read an intermediate value"},
           {"LOOP { FILL sink[i * 10 + j] = row; }", "is built in its target"},
           {"Row r; fill(r); sink[i] = r;", "is built in its target"},
           {"FILL if (i > 3) rows[i] = row;", "does not reach the copy"},
           {"FILL if (i > 3) return; rows[i] = row;", "does not reach the copy"},
           {"FILL uint at = 0; LOOP at += j; rows[i + at % 2] = row;", "only known later"},
           {"FILL dst[i] = rows[i].cell[3]; rows[i] = row;", "may be touched before the copy"},
           {"FILL rows[i + zero].cell[3] = 1; rows[i] = row;", "may be touched before the copy"},
           {"FILL barrier(); rows[i] = row;", "a barrier comes before the copy"},
           {"FILL dst[i] = row.cell[i]; sink[i] = row;", "its target must not be"},
           {"FILL LOOP { row.cell[j] = j; sink[i * 10 + j] = row; }", "read again after the copy"},
           {"Row row; LOOP { for (uint k = 0; k < (j == 0 ? 40 : 9); ++k) row.cell[k] = j; sink[i * 10 + j] = row; }",
            "may last from one trip of the loop to the next"},
           {"FILL rows[i] = row; rows[i].cell[i] = 5; dst[i] = row.cell[i];", "read again after the copy"},
       }) {
    check(row);
  }
  check({"FILL sink[i] = row;", "is built in its target"}, "vulkan1.0");
}

TEST_CASE("a global becomes a local only where its lifetime allows", "[storage]") {
  for (const Case& row : std::initializer_list<Case>{
           {"LOOP dst[i * 10 + j] = twice(j);", "'scratch' is now a local variable"},
           {"dst[i] = next(); dst[i + 8] = next();", "it keeps its value between calls"},
           {"LOOP dst[i * 10 + j] = next();", "it keeps its value between calls"},
           {"calls = 5; dst[i] = next();", "several functions share it"},
           {"plane[id.y][3 - id.x] = i; barrier(); dst[i] = plane[id.y][3 - id.x];", "'plane' is now a local variable"},
           {"slot[id.x * 2 + id.y] = i; barrier(); dst[i] = slot[id.y + 2 * id.x];", "'slot' is now a local variable"},
           {"slot[i] = i; barrier(); dst[i] = slot[7 - i];", "may touch the element of another"},
           {"if (id.y == 0) slot[id.x] = i; barrier(); dst[i] = slot[id.x];", "may touch the element of another"},
           {"if (id.y == 0 || id.x == 3) slot[id.x + id.y] = i; barrier(); dst[i] = slot[id.x + id.y];",
            "element of another"},
           {"slot[i] = 1; dst[i] = atomicAdd(slot[i], 1);", "takes its address"},
       }) {
    check(row);
  }
}

}  // namespace
}  // namespace spvopt::test
