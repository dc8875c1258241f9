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

using PartialStore = DemandedLanes::PartialStore;

/// Whether a lane of `vector` takes work that nothing else needs. Otherwise a zero in its place would only cost a move.
bool isComputedInVain(Instruction* vector, std::uint32_t index, const DemandedLanes& demanded) {
  constexpr int kMaxLaneSteps = 16;
  fold::Lane lane{nullptr, vector, index};
  for (int step = 0; step < kMaxLaneSteps && lane.vector && fold::movesLanes(*lane.vector); ++step) {
    lane = fold::sourceOfLane(*lane.vector, lane.index);
  }
  if (const Instruction* scalar = lane.scalar; scalar && scalar->is(Op::CompositeExtract)) {
    if (scalar->operand(0)->type()->isVector()) lane = {nullptr, scalar->operand(0), scalar->literal(1)};
  }
  const Instruction* source = lane.vector ? lane.vector : lane.scalar;
  if (!source || source->isGlobal()) return false;
  // A load goes only as a whole.
  const LaneMask lanes = lane.vector && !source->is(Op::Load) ? laneBit(lane.index) : kAllLanes;
  return (demanded[source] & lanes) == 0;
}

/// A vector of 16 bits that may only be stored has its lanes cleared before it is converted.
Instruction* vectorToClear(Instruction* stored) {
  const bool isNarrowed = stored->type()->containsStorageOnly() && stored->is(Op::FConvert, Op::SConvert, Op::UConvert);
  return isNarrowed ? stored->operand(0) : stored;
}

/// Stores zeros in the dead lanes, if that spares work. Folding would turn an undefined lane back into the one that it
/// replaces.
bool clearDeadLanes(const PartialStore& partial, const DemandedLanes& demanded) {
  const auto [store, vector, live] = partial;
  Type* type = vector->type();
  bool sparesWork = false;
  for (std::uint32_t i = 0; i < type->laneCount(); ++i) {
    sparesWork |= (live & laneBit(i)) == 0 && isComputedInVain(vector, i, demanded);
  }
  if (!sparesWork) return false;

  Builder builder(store);
  std::vector<Operand> operands{vector, splatConstant(builder.module(), type, 0)};
  for (std::uint32_t i = 0; i < type->laneCount(); ++i) {
    operands.emplace_back(Literal((live & laneBit(i)) != 0 ? i : type->laneCount() + i));
  }
  Instruction* cleared = builder.emit(Op::VectorShuffle, type, operands);
  inheritValueDecorations(builder.module(), cleared, *vector);
  if (const Instruction* conversion = store->operand(1); conversion != vector) {
    cleared = builder.emit(conversion->op(), conversion->type(), {cleared});
    cleared->shareAnnotations(*conversion);
  }
  store->setOperand(1, cleared);
  return true;
}

class UnreadOutputs {
 public:
  UnreadOutputs(Module& module, const PassOptions& options)
      : module_(module),
        options_(options),
        accesses_(module, StorageClass::Output),
        outputs_(module),
        partialStores_(module) {}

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
    trimVectorStores();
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
      if (target.type().isVector()) return noteVectorStore(write, target, output);
      if (!target.isArrayed() && !target.type().containsStorageOnly()) splitStore(write, target, output);
    }
  }

  void noteVectorStore(Instruction* store, const VaryingPart& target, const LiveOutput& output) {
    Instruction* vector = vectorToClear(store->operand(1));
    if (target.type().laneCount() > kMaxMaskedLanes || !vector->type()->isPlainData()) return;
    LaneMask live = 0;
    for (std::uint32_t i = 0; i < target.type().laneCount(); ++i) {
      if (output.isAnyLive(target.member(i))) live |= laneBit(i);
    }
    partialStores_[store->block()->function()].push_back({store, vector, live});
  }

  /// Which lanes are computed in vain shows only after all the other stores are trimmed.
  void trimVectorStores() {
    for (const Function* function : module_.functions()) {
      const std::vector<PartialStore>* stores = partialStores_.find(function);
      if (!stores) continue;
      const DemandedLanes demanded(*function, *stores);
      for (const PartialStore& store : *stores) changed_ |= clearDeadLanes(store, demanded);
    }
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
  InstructionMap<std::vector<PartialStore>> partialStores_;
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
