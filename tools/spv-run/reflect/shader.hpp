#pragma once

#include <memory>
#include <unordered_map>

#include "ir/module.hpp"
#include "spv-run/reflect/interface.hpp"

namespace spvrun {

using namespace spvopt;

/// Reads a module into the IR. Throws RunError.
std::unique_ptr<Module> readOrThrow(Code code);

/// The kind of a boolean, integer or float type. Booleans are 32-bit integers, as the host passes them.
ScalarType scalarTypeOf(const Type* type);

/// The argument of a decoration on a struct's member.
std::optional<uint32_t> memberDecoration(const Type* type, uint32_t member, Decoration decoration);
/// The member's name, or its number if it has none.
std::string memberName(const Type* type, uint32_t member);

/// The length that a runtime array of descriptors gets.
inline constexpr uint32_t kRuntimeDescriptors = 64;

/// The set and binding of a variable, if it has a descriptor.
std::optional<Binding> bindingOf(const Instruction* variable);
/// The type of a variable, without the arrays of descriptors around it.
const Type* descriptorTypeOf(const Instruction* variable);

/// One entry point of a module, under one specialization.
class Shader {
 public:
  /// Throws RunError.
  Shader(Code code, const EntryPoint& entryPoint, const std::vector<SpecValue>& specs);

  Module& module() const { return *module_; }
  Stage stage() const { return stage_; }
  /// The OpEntryPoint.
  Instruction* declaration() const { return declaration_; }
  /// The entry function first, then all that it may call.
  const std::vector<Function*>& functions() const { return functions_; }
  /// The global variables that those functions mention.
  const std::vector<Instruction*>& variables() const { return variables_; }

  const std::vector<SpecConstant>& defaults() const { return defaults_; }
  const std::vector<SpecConstant>& specialized() const { return specialized_; }
  /// The value of a constant integer, specialization included. Throws RunError if it cannot be worked out.
  uint64_t valueOf(const Instruction* constant) const;
  /// The elements of an array, matrix or vector; 0 for a runtime array.
  uint32_t lengthOf(const Type* type) const;

 private:
  void findEntryPoint(const EntryPoint& entryPoint);
  void findUses();
  void evaluateConstants(const std::vector<SpecValue>& specs);
  uint64_t specialize(const Instruction* constant, const std::vector<SpecValue>& specs);
  std::optional<uint64_t> evaluate(const Instruction* operation) const;

  std::unique_ptr<Module> module_;
  Stage stage_;
  Instruction* declaration_ = nullptr;
  std::vector<Function*> functions_;
  std::vector<Instruction*> variables_;
  std::vector<SpecConstant> defaults_;
  std::vector<SpecConstant> specialized_;
  std::unordered_map<const Instruction*, uint64_t> values_;
};

/// Calls `visit` on each instruction of the shader's functions. What it inserts beside that one is not visited.
template <class Visit>
void forEachInstruction(const Shader& shader, Visit visit) {
  for (const Function* function : shader.functions()) {
    for (const Block* block : function->blocks()) {
      for (Instruction* instruction : block->instructions()) visit(instruction);
    }
  }
}

/// The same, in an order in which each instruction comes after the definitions of all its operands but phis.
template <class Visit>
void forEachInstructionWithPhisLast(const Shader& shader, Visit visit) {
  std::vector<Instruction*> phis;
  forEachInstruction(shader, [&](Instruction* instruction) {
    if (instruction->is(Op::Phi)) {
      phis.push_back(instruction);
    } else {
      visit(instruction);
    }
  });
  for (Instruction* phi : phis) visit(phi);
}

/// A Slot, and the way to it from its variable.
struct StageValue {
  Slot slot;
  Instruction* variable = nullptr;
  std::vector<uint32_t> path;
};

/// The entry point's inputs or outputs, taken apart into scalars and vectors. Built-in inputs are left out.
std::vector<StageValue> stageValues(const Shader& shader, StorageClass storage);

/// The made-up location of element `index` of a built-in output.
constexpr uint32_t builtInLocation(BuiltIn builtIn, uint32_t index = 0) {
  return Slot::kBuiltIns + static_cast<uint32_t>(builtIn) * 64 + index;
}

/// The resources of the shader's variables, and what their physical pointers point to.
void reflectResources(const Shader& shader, Interface& interface);

}  // namespace spvrun
