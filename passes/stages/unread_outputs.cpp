// Dead varying elimination: removes the stores to outputs that the next stage never reads, so that dead-code
// elimination can take the work, the inputs and the resources that only fed them.
//
// Liveness is kept for each scalar. A scalar is live if the next stage or transform feedback reads it, or if this
// module reads it back. No type changes, and an output that the next stage declares stays declared, so the two still
// match.
//
//   out vec4 color;   // The next stage reads color.rgb,       color = vec4(shade(), 0);
//   out vec3 normal;  // declares normal,                =>    // normal is declared, but not written.
//   out float fog;    // and knows nothing of fog.             // fog is gone.

#include <algorithm>

#include "analysis/variable_uses.hpp"
#include "edit/builder.hpp"
#include "edit/dead_code.hpp"
#include "edit/demanded_lanes.hpp"
#include "edit/interface.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "passes/passes.hpp"
#include "passes/stages/next_stage.hpp"
#include "passes/stages/varying_accesses.hpp"

namespace spvopt {
namespace {

/// An output, and what all the entry points that list it need of it.
struct LiveOutput {
  Varying varying;
  std::vector<bool> isLive;
  bool staysDeclared = false;

  bool isAnyLive(const VaryingPart& part) const {
    return std::ranges::any_of(part.scalars(), [&](std::uint32_t position) { return isLive.at(position); });
  }
  bool isAllLive(const VaryingPart& part) const {
    return std::ranges::all_of(part.scalars(), [&](std::uint32_t position) { return isLive.at(position); });
  }
};

/// Whether replacing a lane of `vector` could spare any work. A long search answers yes.
bool isComputedLane(Instruction* vector, std::uint32_t index) {
  constexpr int kMaxLaneSteps = 16;
  fold::Lane lane{nullptr, vector, index};
  for (int step = 0; step < kMaxLaneSteps && !lane.scalar && lane.vector && fold::movesLanes(*lane.vector); ++step) {
    lane = fold::sourceOfLane(*lane.vector, lane.index);
  }
  const Instruction* source = lane.scalar ? lane.scalar : lane.vector;
  // A vector that is loaded and stored as it is would only gain an instruction.
  return source && !source->isGlobal() && !(source == vector && source->is(Op::Load));
}

/// Returns `vector` with zeros for the `dead` lanes, or itself if that spares nothing. Folding would turn an undefined
/// lane back into the one that it replaces.
Instruction* clearLanes(Builder& builder, Instruction* vector, LaneMask dead) {
  Type* type = vector->type();
  bool sparesWork = false;
  for (std::uint32_t i = 0; i < type->laneCount(); ++i) {
    sparesWork |= (dead & laneBit(i)) != 0 && isComputedLane(vector, i);
  }
  if (!sparesWork || !type->isPlainData()) return vector;
  std::vector<Operand> operands{vector, splatConstant(builder.module(), type, 0)};
  for (std::uint32_t i = 0; i < type->laneCount(); ++i) {
    operands.emplace_back(Literal((dead & laneBit(i)) != 0 ? type->laneCount() + i : i));
  }
  Instruction* cleared = builder.emit(Op::VectorShuffle, type, operands);
  inheritValueDecorations(builder.module(), cleared, *vector);
  return cleared;
}

/// A vector of 16 bits that may only be stored has its lanes cleared before it is converted.
Instruction* clearStoredLanes(Builder& builder, Instruction* vector, LaneMask dead) {
  if (!vector->type()->containsStorageOnly() || !vector->is(Op::FConvert, Op::SConvert, Op::UConvert)) {
    return clearLanes(builder, vector, dead);
  }
  Instruction* wide = clearLanes(builder, vector->operand(0), dead);
  if (wide == vector->operand(0)) return vector;
  Instruction* converted = builder.emit(vector->op(), vector->type(), {wide});
  converted->shareAnnotations(*vector);
  return converted;
}

class UnreadOutputs {
 public:
  UnreadOutputs(Module& module, const PassOptions& options)
      : module_(module), options_(options), accesses_(module, StorageClass::Output), outputs_(module) {}

  bool run() {
    findLiveScalars(*options_.nextStage);
    for (const LiveOutput& output : outputs_.values()) {
      const std::span<const VaryingAccesses::Write> writes = accesses_.writes(output.varying);
      pending_.assign(writes.begin(), writes.end());
      while (!pending_.empty()) {
        const VaryingAccesses::Write write = std::move(pending_.back());
        pending_.pop_back();
        trimWrite(write.instruction, write.target, output);
      }
    }
    if (!options_.preserveInterface) removeDeclarations();
    return changed_;
  }

 private:
  void findLiveScalars(const NextStage& next) {
    std::map<ExecutionModel, OutputDemand> demands;
    for (const ExecutionModel stage : stagesFeeding(next, entryPointIds(module_))) {
      demands.try_emplace(stage, next, stage);
    }
    for (const Instruction* entryPoint : module_.entryPoints()) {
      const auto found = demands.find(idOfEntryPoint(*entryPoint).stage);
      const OutputDemand* demand = found != demands.end() ? &found->second : nullptr;
      if (demand) requireMatch(next, *entryPoint);
      for (const Varying& varying : varyingsOf(*entryPoint, StorageClass::Output)) addDemand(varying, demand);
    }
  }

  /// `demand` is null for an entry point whose outputs go elsewhere.
  void addDemand(const Varying& varying, const OutputDemand* demand) {
    if (!outputs_.contains(varying.variable)) {
      outputs_[varying.variable] = {varying, std::vector<bool>(varying.scalars.size())};
    }
    LiveOutput& output = outputs_[varying.variable];
    if (!demand || varying.unknownFrom || varying.isArrayed != output.varying.isArrayed) {
      std::fill(output.isLive.begin(), output.isLive.end(), true);
      output.staysDeclared = true;
      return;
    }
    for (std::size_t i = 0; i < varying.scalars.size(); ++i) {
      const VaryingScalar& scalar = varying.scalars[i];
      if (demand->isRead(scalar) || accesses_.isRead(varying, i)) output.isLive[i] = true;
      output.staysDeclared |= output.isLive[i] || demand->isDeclared(scalar);
    }
  }

  void trimWrite(Instruction* write, const VaryingPart& target, const LiveOutput& output) {
    if (output.varying.unknownFrom || output.isAllLive(target)) return;
    if (!output.isAnyLive(target)) {
      write->erase();
      changed_ = true;
    } else if (write->is(Op::Store) && write->operand(1)->type() == &target.type()) {
      // With an index that varies, even a scalar may be live in one place and dead in another.
      if (target.type().isScalar()) return;
      if (target.type().isVector()) return trimVectorStore(write, target, output);
      if (!target.isArrayed() && !target.type().containsStorageOnly()) splitStore(write, target, output);
    }
  }

  void trimVectorStore(Instruction* store, const VaryingPart& target, const LiveOutput& output) {
    if (target.type().laneCount() > kMaxMaskedLanes) return;
    LaneMask dead = 0;
    for (std::uint32_t i = 0; i < target.type().laneCount(); ++i) {
      if (!output.isAnyLive(target.member(i))) dead |= laneBit(i);
    }
    Builder builder(store);
    Instruction* cleared = clearStoredLanes(builder, store->operand(1), dead);
    changed_ |= cleared != store->operand(1);
    store->setOperand(1, cleared);
  }

  /// Stores the live members of a struct, an array or a matrix one by one. A constant took no work, and stays whole.
  void splitStore(Instruction* store, const VaryingPart& target, const LiveOutput& output) {
    if (store->operand(1)->isGlobal()) return;
    Builder builder(store);
    for (std::uint32_t i = 0; i < target.type().memberCount(); ++i) {
      VaryingPart member = target.member(i);
      if (!output.isAnyLive(member)) continue;
      Instruction* value = builder.extract(store->operand(1), i);
      inheritValueDecorations(module_, value, *store->operand(1));
      Instruction* pointer = builder.accessChain(store->operand(0), {indexConstant(i)});
      pending_.push_back({builder.store(pointer, value), std::move(member)});
    }
    store->erase();
    changed_ = true;
  }

  /// GLSL ES 1.00, which SPIRV-Cross may make of a vertex shader, has no unsigned integers.
  Instruction* indexConstant(std::uint32_t index) { return scalarConstant(module_, intType(module_, 32, true), index); }

  void removeDeclarations() {
    if (std::ranges::all_of(outputs_.values(), &LiveOutput::staysDeclared)) return;
    for (Function* function : module_.functions()) {
      if (function->hasBody()) changed_ |= removeDeadInstructions(*function);
    }
    // A load may be left that feeds only dead lanes.
    const VariableUses uses(module_);
    const auto isUnused = [&](const Instruction* variable) {
      const LiveOutput* output = outputs_.find(variable);
      const VariableUses::Use use = uses[variable];
      return output && !output->staysDeclared && use.reads == 0 && use.writes == 0 && !use.escapes;
    };
    changed_ |= removeFromInterfaces(module_, isUnused);
    for (const LiveOutput& output : outputs_.values()) {
      if (isUnused(output.varying.variable)) output.varying.variable->erase();
    }
  }

  Module& module_;
  const PassOptions& options_;
  VaryingAccesses accesses_;
  InstructionMap<LiveOutput> outputs_;
  std::vector<VaryingAccesses::Write> pending_;
  bool changed_ = false;
};

}  // namespace

bool removeUnreadOutputs(Module& module, PassContext& context) {
  if (context.options.nextStage) return UnreadOutputs(module, context.options).run();
  context.warnings.emplace_back("--remove-unread-outputs does nothing without --next-stage");
  return false;
}

}  // namespace spvopt
