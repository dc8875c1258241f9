#include "support/shader_execution.hpp"

#include <map>

#include "binary/reader.hpp"
#include "ir/constants.hpp"
#include "ir/side_table.hpp"
#include "spv-run/reflect/interface.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"

namespace spvopt::test {
namespace {

constexpr uint64_t kWorkgroupCapacity = 16 << 10;

/// What the "want:" words ask about a module's text.
struct Census {
  explicit Census(const Words& words) {
    const std::unique_ptr<Module> module = readModule(words);
    InstructionSet specialized(*module);
    InstructionMap<uint64_t> bytes(*module);
    const auto dependsOnSpec = [&](const Instruction* instruction) {
      bool depends = instruction->hasDecoration(Decoration::SpecId) || specialized.contains(instruction->type());
      for (const Instruction* operand : instruction->values()) depends |= specialized.contains(operand);
      return depends;
    };
    for (Instruction* global : module->globals()) {
      if (dependsOnSpec(global)) specialized.insert(global);
      if (global->isType()) {
        const uint64_t size = packedSize(global->asType(), bytes);
        bytes[global] = size;
      }
      if (!global->is(Op::Variable)) continue;
      ++variables[global->type()->storageClass()];
      if (global->type()->storageClass() == StorageClass::Workgroup)
        workgroupBytes += bytes.get(global->type()->pointee());
    }
    for (const Function* function : module->functions()) {
      for (const Block* block : function->blocks()) {
        for (const Instruction* instruction : block->instructions()) {
          if (instruction->is(Op::Variable)) ++variables[StorageClass::Function];
          if (instruction->is(Op::FunctionCall)) ++calls;
          usesSpec |= dependsOnSpec(instruction);
        }
      }
    }
  }

  static uint64_t packedSize(const Type* type, const InstructionMap<uint64_t>& known) {
    if (type->isScalar()) return type->isBool() ? 4 : type->width() / 8;
    if (!type->isStruct()) return type->memberCount() == 0 ? 0 : type->memberCount() * known.get(type->member());
    uint64_t sum = 0;
    for (const Instruction* member : type->values()) sum += known.get(member);
    return sum;
  }

  std::map<StorageClass, size_t> variables;
  size_t calls = 0;
  uint64_t workgroupBytes = 0;
  bool usesSpec = false;
};

/// One optimization of a shader, on the inputs of one "run:" line.
class Execution {
 public:
  Execution(const Words& input, const Words& output, std::string line)
      : input_(input), output_(output), line_(std::move(line)) {}

  const std::string& line() const { return line_; }

  void checkWant(const std::string& word) {
    INFO("want: " + word);
    static const std::map<std::string, StorageClass> kVariables{{"no-locals", StorageClass::Function},
                                                                {"no-private", StorageClass::Private},
                                                                {"no-workgroup", StorageClass::Workgroup}};
    if (kVariables.contains(word)) {
      CHECK(Census(output_).variables[kVariables.at(word)] == 0);
    } else if (word == "no-calls") {
      CHECK(Census(output_).calls == 0);
    } else if (word == "keeps-spec-use") {
      checkSpecialization();
    } else if (word != "-") {
      checkTraffic(word);
    }
  }

  /// `text` is "BINDING=BUFFER", which the results at that binding must begin with.
  void checkResult(const std::string& text) const {
    const size_t equals = text.find('=');
    const spvrun::Buffer expected =
        spvrun::parseBuffer(spvrun::parseBinding(text.substr(0, equals)), text.substr(equals + 1));
    spvrun::Buffer actual = expected;
    actual.bytes = resultOf(output_, line_, expected.binding.binding).bytes;
    REQUIRE(actual.bytes.size() >= expected.bytes.size());
    actual.bytes.resize(expected.bytes.size());
    CHECK(spvrun::formatBuffer(actual) == spvrun::formatBuffer(expected));
  }

 private:
  void checkSpecialization() const {
    CHECK(Census(output_).usesSpec);
    std::string line = line_;
    const spvrun::EntryPoint entryPoint =
        spvrun::runnableEntryPoints(input_, RunLine(line_).dispatch.entryPoint).front();
    for (const spvrun::SpecValue& spec :
         spvrun::otherSpecialization(spvrun::reflect(input_, entryPoint, {}).defaults)) {
      line += " spec=" + std::to_string(spec.id) + "=" + spec.value;
    }
    requireSameResults(input_, output_, line);
  }

  void checkTraffic(const std::string& word) {
    REQUIRE(!line_.empty());
    if (!traffic_) traffic_ = {trafficOf(input_, line_), trafficOf(output_, line_)};
    const spvrun::ScalarCounts before = traffic_->first.storageBuffers();
    const spvrun::ScalarCounts after = traffic_->second.storageBuffers();
    CAPTURE(before.loads, after.loads, before.stores, after.stores);
    if (word == "in-bounds" || traffic_->first.outOfBounds == 0) CHECK(traffic_->second.outOfBoundsSample.empty());
    INFO(traffic_->second.outOfBoundsSample);
    if (word == "same-traffic") {
      CHECK((after.loads == before.loads && after.stores == before.stores));
    } else if (word.starts_with("loads/") || word.starts_with("stores/")) {
      const auto count = word.starts_with("loads/") ? &spvrun::ScalarCounts::loads : &spvrun::ScalarCounts::stores;
      CHECK(before.*count > 0);
      CHECK(static_cast<double>(after.*count) * std::stod(word.substr(word.find('/') + 1)) <=
            static_cast<double>(before.*count));
    } else if (word != "in-bounds") {
      FAIL("there is no such word");
    }
  }

  const Words& input_;
  const Words& output_;
  std::string line_;
  std::optional<std::pair<spvrun::Traffic, spvrun::Traffic>> traffic_;
};

/// A shader that wants the same traffic may be a trap in which nothing is written.
std::string withAllowances(const ShaderCase& shader, const std::string& line) {
  return shader.valueOf("want").find("same-traffic") != std::string::npos ? line + " writes-nothing" : line;
}

}  // namespace

void checkExecution(const ShaderCase& shader, const ShaderRun& run, const Words& output) {
  std::optional<Execution> execution(std::in_place, shader.reference, output, shader.valueOf("run"));
  for (const ShaderRun& section : shader.runs) {
    for (const auto& [key, value] : section.directives) {
      if (key == "run") {
        requireSameResults(shader.reference, output, withAllowances(shader, value));
        execution.emplace(shader.reference, output, value);
      }
      if (&section != &run) continue;
      INFO("run: " + execution->line());
      if (key == "result") execution->checkResult(value);
      if (key != "want") continue;
      for (const std::string& word : splitFlags(value)) execution->checkWant(word);
    }
  }
  const bool setsCapacity = (shader.commonFlags + run.flags).find("--workgroup-capacity") != std::string::npos;
  if (shader.valueOf("run").empty() || setsCapacity) return;
  CHECK(Census(output).workgroupBytes <= std::max(kWorkgroupCapacity, Census(shader.input).workgroupBytes));
}

}  // namespace spvopt::test
