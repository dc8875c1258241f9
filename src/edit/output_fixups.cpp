#include "edit/output_fixups.hpp"

#include <algorithm>

#include "analysis/all_instructions.hpp"
#include "analysis/loops.hpp"
#include "edit/builder.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {
namespace {

/// Folding can turn a guarded index into a negative constant, which is invalid even if it never runs. An unsigned
/// constant with the same bits is valid.
void unsignNegativeIndices(Module& module, Instruction* chain) {
  if (!chain->type()->containsLogicalPointer()) return;
  for (std::uint32_t i = 1; i < chain->operandCount(); ++i) {
    const Instruction* index = chain->operand(i);
    if (!index->type()->isSigned() || constantSigned(index).value_or(0) >= 0) continue;
    Type* type = intType(module, index->type()->width(), false);
    chain->setOperand(i, scalarConstant(module, type, constantBits(index).value_or(0)));
  }
}

/// For GLSL ES 1.00, SPIRV-Cross makes a transpose a function call, and would then assign to that call's result.
void copyTransposeBeforeInsert(Instruction* insert) {
  if (!insert->operand(1)->is(Op::Transpose)) return;
  insert->setOperand(1, Builder(insert).emit(Op::CopyObject, insert->type(), {insert->operand(1)}));
}

/// naga keeps a value in a local variable if it is used after the construct that computes it, and no variable can hold
/// a pointer. Such a use gets an access chain of its own.
void repeatEscapingChains(const Function& function, Instruction* user) {
  while (user->operandCount() > 0 && !user->operands()[0].isLiteral() && !user->is(Op::Phi)) {
    const Instruction* chain = user->operand(0);
    if (!chain->isAccessChain() || !chain->block() || chain->block() == user->block()) return;
    const auto flow = controlFlowOf(function);
    const Block* header = chain->block()->isLoopHeader() ? chain->block() : flow->enclosingHeader(chain->block());
    if (!header || flow->contains(header, user->block())) return;
    Instruction* copy = function.module().clone(*chain);
    copy->moveBefore(user);
    user->setOperand(0, copy);
    user = copy;
  }
}

/// The access chains that have each phi of a loop header as an index.
using IndexUses = InstructionMap<std::vector<std::pair<Instruction*, std::uint32_t>>>;

void addIndexUses(Instruction* chain, IndexUses& uses) {
  for (std::uint32_t i = 1; i < chain->operandCount(); ++i) {
    const Instruction* index = chain->operand(i);
    if (index->is(Op::Phi) && index->block()->isLoopHeader()) uses[index].emplace_back(chain, i);
  }
}

/// SPIRV-Cross assigns a loop's phis one after another. It overlooks that a load is indexed by one of them, and so may
/// write `j += 2; sum += a[j];`. The phis that are indices therefore go last, and of those the counters, whose next
/// values load nothing. The others may load through each other, so all but the last are read through a copy, whose
/// dependence SPIRV-Cross does see.
void assignIndicesLast(const ControlFlow& flow, Block* header, const IndexUses& uses) {
  std::vector<Instruction*> indices;
  for (Instruction* phi : header->phis()) {
    if (uses.contains(phi)) indices.push_back(phi);
  }
  InstructionSet counters(header->function()->module());
  if (indices.size() > 1) {
    for (const InductionVariable& counter : analyzeLoop(flow, header).inductionVariables) counters.insert(counter.phi);
  }
  const auto firstCounter = std::stable_partition(indices.begin(), indices.end(),
                                                  [&](const Instruction* phi) { return !counters.contains(phi); });
  Instruction* body = header->firstNonPhi();
  // Debug instructions may stand between the phis and the body.
  for (Instruction* phi : indices) {
    if (phi != body->previous()) header->insertAfter(phi, body->previous());
  }
  for (auto phi = indices.begin(); firstCounter - phi > 1; ++phi) {
    Instruction* copy = Builder(body).emit(Op::CopyObject, (*phi)->type(), {*phi});
    inheritValueDecorations(header->function()->module(), copy, **phi);
    for (const auto& [chain, position] : *uses.find(*phi)) chain->setOperand(position, copy);
  }
}

}  // namespace

void applyOutputFixups(Function& function) {
  if (function.module().isStructured() && !function.hasOneBlock()) {
    forEachInstruction(function, [&](Instruction* user) { repeatEscapingChains(function, user); });
  }
  IndexUses uses(function.module());
  forEachInstruction(function, [&](Instruction* instruction) {
    if (instruction->is(Op::CompositeInsert)) copyTransposeBeforeInsert(instruction);
    if (!instruction->isAccessChain()) return;
    unsignNegativeIndices(function.module(), instruction);
    addIndexUses(instruction, uses);
  });
  if (uses.size() == 0) return;
  const auto flow = controlFlowOf(function);
  for (Block* block : flow->blocks()) {
    if (block->isLoopHeader()) assignIndicesLast(*flow, block, uses);
  }
}

}  // namespace spvopt
