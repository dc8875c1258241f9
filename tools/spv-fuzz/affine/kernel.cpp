#include "spv-fuzz/affine/kernel.hpp"

#include <algorithm>

#include "spv-fuzz/placeholders.hpp"

namespace spvopt::fuzz {
namespace {

using std::string;
using std::to_string;

constexpr uint32_t kMaxCases = 8;
/// With more invocations than this in a dispatch, running would take as long as compiling.
constexpr uint32_t kMaxThreads = 5000;
constexpr size_t kPushedWords = 32;

enum Binding : uint8_t { kDst, kTotal, kTable, kFirstSource };

constexpr std::string_view kExtensions = "#version 450\n#extension GL_EXT_shader_16bit_storage : require\n";

constexpr std::string_view kPrelude = R"(struct Pair { uint first, second; };
layout(binding = 0) buffer Out { uint dst[]; };
layout(binding = 1) buffer Total { uint total[]; };
layout(binding = 2) readonly buffer Table { uint table[]; };
layout(push_constant) uniform Push { uint pushed[32]; };
)";

struct ElementType {
  std::string_view name;
  uint32_t bytes;
  /// Makes a uint of the element `$e`.
  std::string_view asUint;
};

constexpr ElementType kWord{"uint", 4, "$e"};
constexpr ElementType kOtherTypes[] = {{"int", 4, "uint($e)"},
                                       {"uvec4", 16, "$e.w"},
                                       {"uvec2", 8, "($e.x ^ $e.y)"},
                                       {"Pair", 8, "$e.second"},
                                       {"uint16_t", 2, "uint($e)"},
                                       {"int16_t", 2, "uint(int($e))"},
                                       {"float16_t", 2, "floatBitsToUint(float($e))"}};

/// Gives both halves of a word the exponent of 1.0, since a conversion need not keep a NaN or a denormal.
uint32_t asNormalHalves(uint32_t word) { return (word & 0x83FF83FF) | 0x3C003C00; }

}  // namespace

Kernel::Kernel(Random& generator) : random(generator) {
  constexpr std::array<uint32_t, 3> kShapes[] = {{16, 16, 1}, {16, 16, 1}, {16, 16, 1}, {16, 16, 1}, {16, 16, 1},
                                                 {16, 8, 1},  {32, 8, 1},  {8, 8, 1},   {12, 10, 1}, {8, 8, 2},
                                                 {4, 16, 1},  {64, 1, 1},  {128, 1, 1}, {33, 1, 1}};
  size_ = random.pick(kShapes);
  uint32_t threads = invocations();
  for (uint32_t axis = 0; axis < 2; ++axis) {
    if (size_[axis] > 1) program_.workgroups[axis] = random.pick(std::array{1, 2, 2, 2, 3});
    threads *= program_.workgroups[axis];
  }
  // With a single case, all numbers can be push constants, as they are in most real kernels.
  if (random.percent(80)) program_.workgroups[2] = std::min(kMaxThreads / threads, kMaxCases);
  declareSize();
}

void Kernel::declareSize() {
  const bool isSpecialized = random.percent(15);
  const bool keepsDefaults = !isSpecialized || random.percent(60);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const string name = string("local_size_") + "xyz"[axis];
    const bool hasId = isSpecialized && axis < 2;
    const uint32_t declared = keepsDefaults || !hasId ? size_[axis] : random.pick(std::array{16U, 16U, 8U, 1U});
    declarations_ += (axis == 0 ? "layout(" : ", ") + name + " = " + to_string(declared);
    if (hasId) declarations_ += ", " + name + "_id = " + to_string(newSpecId(size_[axis], declared));
  }
  declarations_.append(") in;\n").append(kPrelude);
}

uint32_t Kernel::newSpecId(uint32_t value, uint32_t defaultValue) {
  if (value != defaultValue) program_.specConstants[specIdCount_] = value;
  return specIdCount_++;
}

string Kernel::specConstant(uint32_t value) {
  const uint32_t declared = random.percent(50) ? value : random.pick(std::array{1U, 16U, 64U});
  string name = newName("spec");
  declarations_ += "layout(constant_id = " + to_string(newSpecId(value, declared)) + ") const uint " + name + " = " +
                   to_string(declared) + "u;\n";
  return name;
}

string Kernel::number(const PerCase& values, uint32_t runTimeChance) {
  const auto first = static_cast<uint32_t>(values[0]);
  if (std::ranges::all_of(values, [&](int64_t value) { return static_cast<uint32_t>(value) == first; })) {
    if (!random.percent(runTimeChance)) return to_string(first) + "u";
    if (random.percent(15) || program_.pushConstants.size() == kPushedWords) return specConstant(first);
    program_.pushConstants.push_back(first);
    return "pushed[" + to_string(program_.pushConstants.size() - 1) + "]";
  }
  const auto row = std::ranges::find(table_, values) - table_.begin();
  if (row == std::ssize(table_)) table_.push_back(values);
  return "p" + to_string(row);
}

Source Kernel::source(int64_t length) {
  if (!sources_.empty() && sources_.back().length >= length && random.percent(20)) return sources_.back();
  const ElementType type = random.percent(70) ? kWord : random.pick(kOtherTypes);
  const uint32_t binding = kFirstSource + sources_.size();
  const string name = "a" + to_string(binding);
  std::vector<uint32_t>& words = program_.buffers[binding];
  words = random.words((std::max<int64_t>(length, 1) * type.bytes + 3) / 4);
  if (type.name == "float16_t") std::ranges::transform(words, words.begin(), asNormalHalves);
  declarations_ += "layout(binding = " + to_string(binding) + (random.percent(80) ? ") readonly" : ")") + " buffer B" +
                   name + " { " + string(type.name) + " " + name + "[]; };\n#define read_" + name + "(i) " +
                   fillPlaceholders(type.asUint, [&](std::string_view) { return name + "[i]"; }) + "\n";
  sources_.push_back({"read_" + name, "uint(" + name + ".length())", std::ssize(words) * 4 / type.bytes});
  return sources_.back();
}

void Kernel::write(std::string_view text, Placeholders placeholders) {
  const std::map<std::string_view, string> values(placeholders.begin(), placeholders.end());
  body_ += fillPlaceholders(text, [&](std::string_view name) { return values.at(name); }) + "\n";
}

Program Kernel::finish() && {
  const string statements = std::exchange(body_, "");
  write("void main() {\nuvec3 l = gl_LocalInvocationID, g = gl_GlobalInvocationID, w = gl_WorkGroupID;");
  write("uint id = ((w.z * $rows + w.y) * $columns + w.x) * $size + gl_LocalInvocationIndex, sum = id;",
        {{"rows", to_string(workgroups(1)) + "u"},
         {"columns", to_string(workgroups(0)) + "u"},
         {"size", to_string(invocations()) + "u"}});
  std::vector<uint32_t>& table = program_.buffers[kTable];
  for (size_t row = 0; row < table_.size(); ++row) {
    write("uint p$row = table[w.z + $first];", {{"row", to_string(row)}, {"first", to_string(table.size()) + "u"}});
    for (const int64_t value : table_[row]) table.push_back(static_cast<uint32_t>(value));
  }
  table.push_back(0);  // A buffer cannot be empty.
  program_.source = string(kExtensions) + declarations_ + body_ + statements + "dst[id] = sum;\n}\n";

  const size_t threads = caseCount() * workgroups(1) * workgroups(0) * invocations();
  program_.buffers[kDst] = random.words(threads);
  program_.buffers[kTotal] = random.words(threads - random.pick(std::array{0, 1, 20}));
  program_.pushConstants.resize(kPushedWords);
  program_.staysInBounds = random.percent(10);  // All do, but the check costs more than a run.
  return std::move(program_);
}

}  // namespace spvopt::fuzz
