// Programs that do little but load, store and copy a few small arrays, so that almost every access may alias a recent
// one. The arrays lie in locals, structs, Private and Workgroup memory, and a buffer that is seen through two views.

#include <utility>

#include "spv-fuzz/family.hpp"

namespace spvopt::fuzz {
namespace {

constexpr uint32_t kInvocations = 4;
constexpr uint32_t kSlotWords = 8;

constexpr std::string_view kPrologue = R"(#version 450
layout(local_size_x = 4) in;
struct Box { uint count; uint row[3]; };
struct Slot { Box box; uint row[3]; uint hash; };
layout(std430, binding = 0) readonly buffer Input { Box boxes[4]; } src;
layout(std430, binding = 1) buffer Slots { Slot slots[]; };
layout(std430, binding = 1) buffer Words { uint words[]; };
shared uint tile[4][3];
uint global[3];
uint pick(uint row[3], uint i) { return row[i % 3u]; }
void bump(inout uint row[3], uint i) { row[i % 3u] += global[1]++; }
void main() {
  uint id = gl_LocalInvocationIndex, h = src.boxes[id].count, i = h % 3u, j = h / 3u % 2u;
  uint a[3] = uint[](h, 2u, 3u);
  uvec3 lanes = uvec3(id);
  Box box = src.boxes[id];
  global = a;
  tile[id] = a;
)";

class Writer {
 public:
  explicit Writer(Random& random) : random_(random), hasBarriers_(random.percent(40)) {
    // Few places make for many collisions.
    constexpr const char* kRows[] = {"a", "box.row", "global", "tile[id]", "slots[id].row", "slots[id].box.row"};
    for (uint32_t count = random.between(1, 4); count > 0; --count) rows_.emplace_back(random.pick(kRows));
  }

  std::string write() {
    for (uint32_t count = random_.between(8, 30); count > 0; --count) step();
    while (!scopes_.empty()) close();
    return std::string(kPrologue) + body_ + "slots[id].hash = h;\n}\n";
  }

 private:
  struct Scope {
    bool isLoop;
    bool takesElse;
    size_t rowCount;
    size_t copyCount;
  };

  std::string index() {
    constexpr const char* kIndices[] = {"0", "1", "2", "i", "i", "j", "j + 1u", "h % 3u"};
    return random_.pick(kIndices);
  }

  std::string place() {
    constexpr const char* kScalars[] = {"box.count", "slots[id].box.count", "words[id * 8u + 4u + i]", "lanes[i]",
                                        "lanes.y"};
    if (random_.percent(20)) return random_.pick(kScalars);
    const std::string row = random_.pick(rows_);
    return row + "[" + index() + "]";
  }

  std::string value() {
    if (random_.percent(30)) return std::to_string(random_.below(3)) + "u";
    return random_.percent(50) ? "h" : place();
  }

  std::string rowValue() {
    switch (random_.below(6)) {
    case 0: return "src.boxes[" + index() + "].row";
    case 1: return "uint[](4u, 5u, " + std::to_string(random_.below(2)) + "u)";
    case 2: {
      const std::string row = random_.pick(rows_);
      return "uint[](" + row + "[0], " + row + "[" + index() + "], " + row + "[2])";
    }
    default: return random_.pick(rows_);
    }
  }

  void line(std::initializer_list<std::string> pieces) {
    for (const std::string& piece : pieces) body_ += piece;
    body_ += '\n';
  }

  void open(bool isLoop, const std::string& head) {
    scopes_.push_back({isLoop, !isLoop, rows_.size(), copies_.size()});
    line({head, " {"});
  }

  void close() {
    rows_.resize(scopes_.back().rowCount);
    copies_.resize(scopes_.back().copyCount);
    if (std::exchange(scopes_.back().takesElse, false) && random_.percent(50)) return line({"} else {"});
    scopes_.pop_back();
    line({"}"});
  }

  std::string condition() { return "(h >> " + std::to_string(random_.below(8)) + " & 1u) == 0u"; }

  void leave() {
    bool inLoop = false;
    for (const Scope& scope : scopes_) inLoop |= scope.isLoop;
    if (inLoop) return line({"if (", condition(), random_.percent(50) ? ") break;" : ") continue;"});
    if (!hasBarriers_) return line({"if (", condition(), ") { slots[id].hash = h; return; }"});
    if (scopes_.empty()) line({"barrier(); h += tile[3u - id][", index(), "]; barrier();"});
  }

  void step() {
    const std::string name = "v" + std::to_string(names_++);
    switch (random_.below(20)) {
    case 0: return open(false, "if (" + condition() + ")");
    case 1: return open(true, "for (uint " + name + " = j; " + name + " < 3u; ++" + name + ")");
    case 2:
    case 3: return scopes_.empty() ? void() : close();
    case 4: return leave();
    case 5: return line({random_.pick(rows_), " = ", rowValue(), ";"});
    case 6:
    case 11:
      line({"uint ", name, "[3] = ", rowValue(), ";"});
      (random_.percent(25) ? rows_ : copies_).push_back(name);
      return;
    case 7: return line({random_.percent(50) ? "box = slots[id].box;" : "slots[id].box = box;"});
    case 8: return line({"h += pick(", rowValue(), ", h);"});
    case 9: return line({"bump(", random_.pick(rows_), ", h);"});
    case 10: return line({random_.percent(30) ? "h += atomicAdd(slots[id].row[i], 1u);" : "i = h % 3u;"});
    case 12:
    case 13: return copies_.empty() ? void() : line({"h += ", random_.pick(copies_), "[", index(), "];"});
    default: return random_.percent(50) ? line({place(), " = ", value(), ";"}) : line({"h = h * 31u + ", place(), ";"});
    }
  }

  Random& random_;
  bool hasBarriers_;
  std::vector<std::string> rows_;
  std::vector<std::string> copies_;  // Rows that are only read.
  std::vector<Scope> scopes_;
  std::string body_;
  uint32_t names_ = 0;
};

}  // namespace

Program generateMemory(Random& random) {
  Program program;
  program.source = Writer(random).write();
  program.buffers[0] = random.words(size_t{kInvocations} * 4);
  program.buffers[1] = random.words(size_t{kInvocations} * kSlotWords);
  return program;
}

}  // namespace spvopt::fuzz
