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

// The buffer's words. Totals take two words each: the violations, then the loads and the stores of each class.
constexpr uint32_t kSiteWord = 0;
constexpr uint32_t kIndexWord = 1;
constexpr uint32_t kViolationsWord = 2;
constexpr uint32_t kCountersWord = 4;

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
  if (!variable->type()->isPointer()) return false;
  const Type* type = variable->type()->pointee();
  while (type->isArray() || type->isRuntimeArray()) type = type->member();
  return type->hasDecoration(Decoration::BufferBlock);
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
        if (variable == nullptr)
          variable = addGlobal(shader_, StorageClass::Private, u32Type(module_), u32Constant(module_, 0));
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

/// Builds the function that adds an invocation's counters to the buffer.
Function* buildFlush(const Shader& shader, Binding binding, const std::map<uint32_t, Instruction*>& counters,
                     const Violations& violations) {
  Module& module = shader.module();
  Instruction* buffer = addWordBuffer(shader, binding);
  Function* flush = addProcedure(module);
  Builder builder = Builder::atEnd(flush->entry());
  Instruction* zero = u32Constant(module, 0);
  // The Vulkan memory model asks for a further capability for the device scope.
  Instruction* scope = u32Constant(
      module, Literal(module.memoryModel() == MemoryModel::Vulkan ? Scope::QueueFamily : Scope::Device).word);
  const auto pointer = [&](uint32_t word) { return pointerToWord(builder, buffer, u32Constant(module, word)); };
  const auto add = [&](uint32_t word, Instruction* value) {
    return builder.emit(Op::AtomicIAdd, value->type(), {pointer(word), scope, zero, value});
  };
  const auto addWithCarry = [&](uint32_t word, Instruction* variable) {
    Instruction* value = builder.load(variable);
    Instruction* sum = builder.binary(Op::IAdd, add(word, value), value);
    add(word + 1, builder.select(builder.compare(Op::ULessThan, sum, value), u32Constant(module, 1), zero));
  };

  for (const auto& [counter, variable] : counters) addWithCarry(kCountersWord + counter * 2, variable);
  addWithCarry(kViolationsWord, violations.count);
  // The first invocation with a violation claims the site word, and it alone adds its index. The others add zero.
  Instruction* site = builder.load(violations.site);
  Instruction* before =
      builder.emit(Op::AtomicCompareExchange, zero->type(), {pointer(kSiteWord), scope, zero, zero, site, zero});
  add(kIndexWord, builder.select(builder.compare(Op::IEqual, before, zero), builder.load(violations.index), zero));
  builder.emit(Op::Return, nullptr, {});
  return flush;
}

}  // namespace

TrafficProbe::TrafficProbe(Code module, const Target& target, Binding counters) {
  const Shader shader(module, target.entryPoint, target.specs);
  AccessCounter counter(shader, classes);  // Tallies before the checks add accesses of their own.
  const Violations violations = checkBounds(shader, sites);
  Function* flush = buildFlush(shader, counters, counter.instrument(), violations);
  for (Instruction* exit : entryReturns(shader)) callBefore(exit, flush);
  forEachInstruction(shader, [&](Instruction* instruction) {
    if (instruction->is(Op::Kill, Op::TerminateInvocation, Op::DemoteToHelperInvocation))
      callBefore(instruction, flush);
  });
  code = writeModule(shader.module());
}

Traffic TrafficProbe::read(const Bytes& counters) const {
  const auto total = [&](size_t word) { return loadBits(&counters.at(word * 4), {ScalarKind::Unsigned, 64}); };
  Traffic traffic{.outOfBounds = total(kViolationsWord)};
  for (size_t i = 0; i < classes.size(); ++i) {
    const ScalarCounts counts{total(kCountersWord + (i * 2 + kLoads) * 2),
                              total(kCountersWord + (i * 2 + kStores) * 2)};
    if (counts != ScalarCounts{}) traffic.byClass[classes[i]] = counts;
  }
  if (traffic.outOfBounds > 0) {
    traffic.outOfBoundsSample = "index " + formatScalar(kI32, loadBits(&counters[kIndexWord * 4], kI32)) +
                                " is outside " + sites.at(loadBits(&counters[kSiteWord * 4], kU32) - 1);
  }
  return traffic;
}

Resource counterResource(const std::vector<Resource>& others) {
  Resource resource{.name = "counters", .size = TrafficProbe::kBufferSize};
  for (const Resource& other : others) {
    if (other.hasDescriptor() && other.binding.set == 0) {
      resource.binding.binding = std::max(resource.binding.binding, other.binding.binding + 1);
    }
  }
  return resource;
}

}  // namespace spvrun
