// Counts the scalars that a run loads and stores. Each block adds its fixed totals to Private counters, and each
// invocation adds those to a buffer as it ends, so the cost is a few atomics for an invocation, not one for an access.

#include <algorithm>
#include <map>
#include <unordered_set>

#include "binary/writer.hpp"
#include "ir/grammar.hpp"
#include "spv-run/instrument/bounds.hpp"
#include "spv-run/instrument/instrument.hpp"

namespace spvrun {
namespace {

/// Each total takes two words of the report. The loads and the stores of each class follow the violations.
constexpr uint32_t wordOf(uint32_t counter) { return kViolationWords + counter * 2; }

enum Direction : uint8_t { kLoads, kStores };

const char* className(StorageClass storage) {
  switch (storage) {
  case StorageClass::Function: return "Function";
  case StorageClass::Private: return "Private";
  case StorageClass::Workgroup: return "Workgroup";
  case StorageClass::StorageBuffer: return "StorageBuffer";
  case StorageClass::PhysicalStorageBuffer: return "PhysicalStorageBuffer";
  case StorageClass::Uniform: return "Uniform";
  case StorageClass::PushConstant: return "PushConstant";
  case StorageClass::Input: return "Input";
  case StorageClass::Output: return "Output";
  case StorageClass::Image: return "Image";
  default: return "Other";
  }
}

bool isBufferBlock(const Instruction* variable) {
  return variable->type()->isPointer() && descriptorTypeOf(variable)->hasDecoration(Decoration::BufferBlock);
}

class AccessCounter {
 public:
  AccessCounter(const Shader& shader, std::vector<std::string>& classes)
      : shader_(shader), module_(shader.module()), classes_(classes) {
    for (Instruction* global : module_.globals()) {
      if (global->isType()) scalars_.emplace(global, countScalars(global->asType()));
      if (global->is(Op::Variable) && isBufferBlock(global)) intoBufferBlocks_.insert(global);
    }
    for (const Function* function : shader.functions()) {
      for (Block* block : function->blocks()) {
        Sums& sums = totals_.emplace_back(block, Sums{}).second;
        for (const Instruction* instruction : block->instructions()) tally(instruction, sums);
      }
    }
  }

  /// Adds the counting code. Returns the Private variable of each counter that is used, by its number.
  std::map<uint32_t, Instruction*> instrument() {
    std::map<uint32_t, Instruction*> variables;
    for (const auto& [block, sums] : totals_) {
      Builder builder(block->terminator());
      for (const auto& [counter, sum] : sums) {
        Instruction*& variable = variables[counter];
        if (variable == nullptr) variable = addCounter(shader_);
        builder.store(variable, builder.binary(Op::IAdd, builder.load(variable), u32Constant(module_, sum)));
      }
    }
    return variables;
  }

 private:
  using Sums = std::map<uint32_t, uint32_t>;

  uint32_t countScalars(const Type* type) {
    if (!type->hasUnknownSize()) return type->containsOpaque() ? 0 : type->scalarCount();
    if (type->isArray()) return shader_.lengthOf(type) * scalarsOf(type->member());
    if (!type->isStruct()) return 0;
    uint32_t sum = 0;
    for (const Instruction* member : type->values()) sum += scalarsOf(member);
    return sum;
  }

  /// Only a pointer can be declared after a type that holds it.
  uint32_t scalarsOf(const Instruction* type) const { return scalars_.contains(type) ? scalars_.at(type) : 1; }

  void tally(const Instruction* instruction, Sums& sums) {
    const auto add = [&](size_t operand, Direction direction, const Type* type) {
      if (scalarsOf(type) > 0) sums[classOf(instruction->operand(operand)) * 2 + direction] += scalarsOf(type);
    };
    if (instruction->isAccessChain() || instruction->is(Op::CopyObject)) {
      if (intoBufferBlocks_.contains(instruction->operand(0))) intoBufferBlocks_.insert(instruction);
    } else if (instruction->is(Op::Load, Op::AtomicLoad)) {
      add(0, kLoads, instruction->type());
    } else if (instruction->is(Op::Store, Op::AtomicStore)) {
      add(0, kStores, instruction->operand(instruction->is(Op::Store) ? 1 : 3)->type());
    } else if (instruction->is(Op::CopyMemory)) {
      const Type* type = instruction->operand(instruction->operand(0)->type()->isPointer() ? 0 : 1)->type()->pointee();
      add(0, kStores, type);
      add(1, kLoads, type);
    } else if (opClass(instruction->op()) == OpClass::Atomic) {
      add(0, kLoads, instruction->type());
      add(0, kStores, instruction->type());
    } else if (instruction->glslOp() == Glsl::Modf || instruction->glslOp() == Glsl::Frexp) {
      add(3, kStores, instruction->type());
    }
  }

  uint32_t classOf(const Instruction* pointer) {
    const char* name =
        className(intoBufferBlocks_.contains(pointer) ? StorageClass::StorageBuffer : pointer->type()->storageClass());
    const size_t number = std::find(classes_.begin(), classes_.end(), name) - classes_.begin();
    if (number == classes_.size()) classes_.emplace_back(name);
    return number;
  }

  const Shader& shader_;
  Module& module_;
  std::vector<std::string>& classes_;
  std::unordered_map<const Instruction*, uint32_t> scalars_;  ///< By type, under the shader's specialization.
  std::unordered_set<const Instruction*> intoBufferBlocks_;
  std::vector<std::pair<Block*, Sums>> totals_;
};

}  // namespace

TrafficProbe::TrafficProbe(Code module, const Target& target, Binding counters) {
  const Shader shader(module, target.entryPoint, target.specs);
  AccessCounter counter(shader, classes);  // Tallies before the checks add accesses of their own.
  const Violations violations = checkBounds(shader, StoresPastEnd::AreViolations, sites);
  Report report(shader, counters);
  for (const auto& [number, variable] : counter.instrument()) report.addToTotal(wordOf(number), variable);
  reportViolations(report, violations);
  report.finish();
  code = writeModule(shader.module());
}

Traffic TrafficProbe::read(const Bytes& counters) const {
  Traffic traffic{.outOfBounds = countViolations(counters), .outOfBoundsSample = describeViolation(counters, sites)};
  for (size_t i = 0; i < classes.size(); ++i) {
    const ScalarCounts counts{reportedTotal(counters, wordOf(i * 2 + kLoads)),
                              reportedTotal(counters, wordOf(i * 2 + kStores))};
    if (counts != ScalarCounts{}) traffic.byClass[classes[i]] = counts;
  }
  return traffic;
}

Resource counterResource(const std::vector<Resource>& others) {
  // A footprint takes up to two words for each resource.
  Resource resource{.name = "counters", .size = TrafficProbe::kBufferSize + others.size() * 2 * sizeof(uint32_t)};
  for (const Resource& other : others) {
    if (other.hasDescriptor() && other.binding.set == 0) {
      resource.binding.binding = std::max(resource.binding.binding, other.binding.binding + 1);
    }
  }
  return resource;
}

}  // namespace spvrun
