// Kernels with affine indices and irregular control flow: exits that depend on data, switches, divergent branches
// around loops, and bins that are updated in place. Most of them are near misses for tiling and versioning.

#include "spv-fuzz/affine/irregular.hpp"

#include <algorithm>
#include <optional>

namespace spvopt::fuzz {
namespace {

using std::string;
using std::to_string;

/// An unsigned expression that lies between 0 and `maximum`.
struct Ranged {
  string text;
  int64_t maximum;
};

struct Source {
  string name;
  /// Ways to get a uint from an element.
  std::vector<string> parts;
  uint32_t wordsPerElement;
  int64_t length = 1;
};

constexpr uint32_t kBins = 24;
constexpr uint32_t kTableLength = 40;

class IrregularGenerator {
 public:
  explicit IrregularGenerator(Random& random) : random_(random) {}

  Program run() && {
    constexpr std::array<uint32_t, 3> kShapes[] = {{16, 16, 1}, {16, 8, 1}, {12, 10, 1}, {64, 1, 1}, {128, 1, 1},
                                                   {33, 1, 1},  {8, 8, 2},  {1, 48, 1},  {4, 16, 1}};
    size_ = random_.pick(kShapes);
    for (uint32_t axis = 0; axis < 2; ++axis) program_.workgroups[axis] = random_.between(1, 2);
    const string elementType = chooseSources();
    if (random_.percent(40)) body_ += "if (" + divergentCondition() + ") return;\n";
    const uint32_t phases = random_.percent(70) ? 1 : 2;
    for (uint32_t i = 0; i < phases; ++i) {
      // The versions of straight-line code then begin or end where those of a loop do.
      if (random_.percent(40)) reads(3, "return;");
      wrappedPhase(0);
    }
    if (random_.percent(40)) reads(3, "return;");
    program_.source = declarations(elementType) + body_ + "dst[id] = sum;\n}\n";
    program_.staysInBounds = random_.percent(10);  // All do, but the check costs as much as a run.
    fillBuffers();
    return std::move(program_);
  }

 private:
  uint32_t invocations() const { return size_[0] * size_[1] * size_[2]; }
  uint32_t threads() const { return invocations() * program_.workgroups[0] * program_.workgroups[1]; }

  string chooseSources() {
    sources_[0] = {"a", {""}, 1};
    switch (random_.below(4)) {
    case 0: sources_[1] = {"b", {".x", ".w", "[sum & 3u]", ".yz.x"}, 4}; return "uvec4";
    case 1: sources_[1] = {"b", {".first", ".second"}, 2}; return "Pair";
    default: sources_[1] = {"b", {""}, 1}; return "uint";
    }
  }

  string declarations(const string& elementType) {
    const string access = random_.percent(70) ? "readonly " : "";
    return "#version 450\nlayout(local_size_x = " + to_string(size_[0]) + ", local_size_y = " + to_string(size_[1]) +
           ", local_size_z = " + to_string(size_[2]) + ") in;\nstruct Pair { uint first, second; };\n" +
           "layout(binding = 0) " + access + "buffer A { uint a[]; };\n" + "layout(binding = 1) " + access +
           "buffer B { " + elementType + " b[]; };\nlayout(binding = 2) buffer Out { uint dst[]; };\n" +
           "layout(binding = 3) buffer Bins { uint bins[]; };\nlayout(binding = 4) " + access +
           "buffer Table { uint stored[32]; uint table[" + to_string(kTableLength) + "]; };\n" +
           "layout(push_constant) uniform Push { uint pushed[32]; };\nvoid main() {\n" +
           "uvec3 l = gl_LocalInvocationID, g = gl_GlobalInvocationID, w = gl_WorkGroupID;\n" + "uint id = (w.y * " +
           to_string(program_.workgroups[0]) + "u + w.x) * " + to_string(invocations()) +
           "u + gl_LocalInvocationIndex, sum = id;\n";
  }

  void fillBuffers() {
    for (uint32_t i = 0; i < 2; ++i)
      program_.buffers[i] = random_.words(sources_[i].length * sources_[i].wordsPerElement);
    program_.buffers[2] = random_.words(threads());
    program_.buffers[3] = random_.words(size_t{threads()} * kBins);
    parameters_.resize(32);
    program_.pushConstants = program_.buffers[4] = parameters_;
    for (const uint32_t word : random_.words(kTableLength)) program_.buffers[4].push_back(word);
  }

  /// `value` as a literal, or as something that is only known at run time.
  string number(int64_t value, uint32_t runTimeChance) {
    const auto bits = static_cast<uint32_t>(value);
    if (!random_.percent(runTimeChance) || parameters_.size() == 32) return to_string(bits) + "u";
    parameters_.push_back(bits);
    return (random_.percent(90) ? "pushed[" : "stored[") + to_string(parameters_.size() - 1) + "]";
  }

  Ranged invocationId() {
    const uint32_t axis = size_[0] == 1 || (size_[1] > 1 && random_.percent(50)) ? 1 : 0;
    const string component = axis == 0 ? ".x" : ".y";
    switch (random_.below(10)) {
    case 0: return {"l" + component, size_[axis] - 1};
    case 1: return {"(gl_LocalInvocationIndex % 5u)", 4};
    case 2: return {"(gl_LocalInvocationIndex / 16u)", (invocations() - 1) / 16};
    case 3: return {"w" + component, program_.workgroups[axis] - 1};
    default: return {"g" + component, size_[axis] * program_.workgroups[axis] - 1};
    }
  }

  string divergentCondition() {
    const Ranged id = invocationId();
    const uint32_t bound = random_.below(id.maximum + 2);
    switch (random_.below(4)) {
    case 0: return id.text + " == " + number(bound, 50);
    case 1: return "(sum & 7u) == " + to_string(random_.below(8)) + "u";
    default: return id.text + " >= " + number(bound, 50);
    }
  }

  string condition() {
    if (random_.percent(50)) return divergentCondition();
    const Ranged left = counters_.empty() || random_.percent(30) ? Ranged{"w.x", 1} : random_.pick(counters_);
    const string relation = random_.pick(std::array{" == ", " > ", " != ", " < "});
    return left.text + relation + number(random_.below(left.maximum + 2), 50);
  }

  /// A sum of ids and counters, whose least value is 0.
  Ranged index() {
    std::vector<Ranged> variables;
    for (const Ranged& counter : counters_) {
      if (random_.percent(85)) variables.push_back(counter);
    }
    for (const uint32_t chance : {75, 10}) {
      if (random_.percent(chance)) variables.push_back(invocationId());
    }
    const bool isSigned = random_.percent(30);
    const auto converted = [&](const string& value) { return (isSigned ? "int(" : "uint(") + value + ")"; };
    string text;
    int64_t least = 0;
    int64_t span = 0;
    const size_t pitched = random_.below(variables.size() + 1);
    for (size_t i = 0; i < variables.size(); ++i) {
      int64_t factor = i == pitched ? random_.between(2, 70) : random_.pick(std::array{1, 1, 1, 1, 1, 2});
      if (random_.percent(12)) factor = -factor;
      const string coefficient = number(factor, i == pitched ? 60 : 3);
      text += converted(variables[i].text) + " * " + converted(coefficient) + " + ";
      least += std::min<int64_t>(factor, 0) * variables[i].maximum;
      span += std::abs(factor) * variables[i].maximum;
    }
    // The parts of an index may wrap, as long as the whole does not.
    const int64_t detour = random_.percent(15) ? 0xFFFFFFF0 - random_.below(2) * 0x7FFFFFFF : 0;
    text += converted(number(detour - least, 15));
    if (detour != 0) text += " - " + converted(number(detour, 100));
    return {text, span};
  }

  /// Adds `taps` neighbouring elements to the sum. Where their index is checked, a failure may `leave`.
  void reads(uint32_t taps, const string& leave) {
    Source& source = sources_[random_.below(2)];
    const Ranged base = index();
    const string name = "i" + to_string(names_++);
    const bool isChecked = random_.percent(25);
    const int64_t halo = isChecked ? random_.below(3) : 0;
    source.length = std::max(source.length, base.maximum + taps - 2 * halo);
    body_ += "uint " + name + " = uint(" + base.text + ");\n";
    const bool leaves = random_.percent(40);
    for (uint32_t tap = 0; tap < taps; ++tap) {
      const string at = "int(" + name + ") + " + to_string(tap - halo);
      const string isInside = "uint(" + at + ") < uint(" + source.name + ".length())";
      if (isChecked) body_ += leaves ? "if (!(" + isInside + ")) " : "if (" + isInside + ") ";
      if (isChecked && leaves) body_ += leave + "\n";
      body_ += "sum = sum * 3u + " + source.name + "[" + at + "]" + random_.pick(source.parts) + ";\n";
    }
  }

  string exit() {
    return random_.pick(std::array{"break;", "break;", "continue;", "return;", "{ dst[id] = ~sum; return; }"});
  }

  void loopBody() {
    const uint32_t statements = random_.between(1, 2);
    for (uint32_t i = 0; i < statements; ++i) {
      if (random_.percent(15)) leaveIf();
      const bool isGuarded = random_.percent(15);
      if (isGuarded) body_ += "if (" + condition() + ") {\n";
      if (random_.percent(8)) {
        body_ += "sum += table[(sum >> 3) " + string(random_.percent(50) ? "% 40u" : "% " + number(40, 100)) + "];\n";
      } else {
        const uint32_t taps = random_.percent(80) ? 1 : 3;
        reads(taps, exit());
      }
      if (isGuarded) body_ += "}\n";
    }
    if (random_.percent(10)) leaveIf();
  }

  void leaveIf() {
    body_ += "if (" + condition() + ") ";
    body_ += exit() + "\n";
  }

  /// Writes the loop's head, and returns its tail.
  string openLoop(uint32_t trips) {
    const string name = "k" + to_string(names_++);
    const uint32_t step = random_.percent(85) ? 1 : random_.between(2, 4);
    string limit = number(int64_t{trips} * step, 50);
    if (random_.percent(10)) limit += " - min(" + to_string(trips * step) + "u, id % 7u)";
    const string stride = number(step, 5);
    counters_.push_back({name, int64_t{trips} * step});
    switch (random_.below(8)) {
    case 0:
      body_ += "for (int s" + name + " = int(" + limit + "); s" + name + " > 0; s" + name + " -= int(" + stride +
               ")) {\nuint " + name + " = uint(s" + name + ");\n";
      return "}\n";
    case 1:
      counters_.back().maximum += step;
      body_ += "uint " + name + " = 0u;\ndo {\n" + name + " += " + stride + ";\n";
      return "} while (" + name + " < " + limit + ");\n";
    default:
      counters_.back().maximum = std::max<int64_t>(counters_.back().maximum - 1, 0);
      body_ += "for (uint " + name + " = 0u; " + name + " < " + limit + "; " + name + " += " + stride + ") {\n";
      return "}\n";
    }
  }

  template <class Body>
  void loop(uint32_t trips, Body body) {
    const string tail = openLoop(trips);
    body();
    body_ += tail;
    counters_.pop_back();
  }

  /// Each invocation updates bins of its own.
  void updateBins() {
    const string bin =
        random_.percent(70) ? "(sum >> 5) % 20u" : counters_.back().text + " % " + to_string(kBins) + "u";
    // With two layouts in one program, invocations would race for a bin.
    areBinsInRows_ = areBinsInRows_.value_or(random_.percent(70));
    const string element = *areBinsInRows_ ? "bins[id * " + to_string(kBins) + "u + " + bin + "]"
                                           : "bins[(" + bin + ") * " + to_string(threads()) + "u + id]";
    if (random_.percent(30)) body_ += "if (" + condition() + ") ";
    body_ += element + (random_.percent(70) ? " += sum;\n" : " = sum;\n");
  }

  void phase() {
    const uint32_t trips = random_.pick(std::array{0, 1, 9, 15, 16, 17, 31, 32, 40, 40, 64, 70, 100});
    switch (random_.below(10)) {
    case 0: return reads(random_.between(10, 14), "return;");
    case 1:
    case 2: {
      const uint32_t inner = random_.between(2, 6);
      return loop(trips % 11, [&] { loop(inner, [&] { loopBody(); }); });
    }
    case 3:
      return loop(200, [&] {
        loopBody();
        updateBins();
      });
    default: return loop(trips, [&] { loopBody(); });
    }
  }

  void wrappedPhase(int depth) {
    switch (depth == 2 ? 9 : random_.below(10)) {
    case 0:
    case 1:
      body_ += "if (" + condition() + ") {\n";
      wrappedPhase(depth + 1);
      body_ += "} else {\nsum ^= 85u;\n";
      if (random_.percent(25)) phase();
      body_ += "}\n";
      break;
    case 2:
      loop(random_.between(1, 3), [&] {
        if (random_.percent(30)) leaveIf();
        wrappedPhase(depth + 1);
        body_ += "dst[id] += sum;\n";
        if (random_.percent(30)) leaveIf();
      });
      break;
    case 3:
      if (random_.percent(50)) return phase();
      body_ += "switch (" + invocationId().text + " % 4u) {\ncase 0u: sum += 7u;\ncase 1u: {\n";
      wrappedPhase(depth + 1);
      body_ += "}\ndefault: sum *= 5u; break;\ncase 3u: sum -= 2u;\n}\n";
      break;
    default: phase();
    }
  }

  Random& random_;
  Program program_;
  std::array<uint32_t, 3> size_{};
  std::array<Source, 2> sources_;
  std::vector<Ranged> counters_;
  std::vector<uint32_t> parameters_;
  std::optional<bool> areBinsInRows_;
  string body_;
  uint32_t names_ = 0;
};

}  // namespace

Program generateIrregularKernel(Random& random) { return IrregularGenerator(random).run(); }

}  // namespace spvopt::fuzz
