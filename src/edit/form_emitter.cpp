#include "edit/form_emitter.hpp"

#include "edit/interface.hpp"
#include "edit/loop_edit.hpp"
#include "ir/bits.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"

namespace spvopt {

void FormEmitter::rematerialize(Instruction* position, const Rematerialization& plan) {
  const std::vector<Instruction*> copies = plan.emit(position);
  for (std::size_t i = 0; i < copies.size(); ++i) copies_[plan.wanted()[i]] = copies[i];
}

Instruction* FormEmitter::emit(Builder& builder, const IndexForm& form) {
  Sum sum(builder);
  for (const IndexForm::Term& term : form.terms()) {
    if (term.monomial.factors().empty()) continue;
    Instruction* product = nullptr;
    for (const Symbol& symbol : term.monomial.factors()) {
      Instruction* factor = emit(builder, symbol);
      product = product ? builder.binary(Op::IMul, product, factor) : factor;
    }
    sum.add(product, term.coefficient);
  }
  // The constant comes last, so that forms which differ only in it share the rest.
  sum.add(nullptr, form.coefficient({}));
  return sum.total();
}

Instruction* FormEmitter::emit(Builder& builder, const Symbol& symbol) {
  Instruction* value = nullptr;
  switch (symbol.kind) {
  case Symbol::Value:
  case Symbol::Iteration: value = valueOf(symbol); break;
  case Symbol::WorkgroupId: value = builder.load(builtInVariable(BuiltIn::WorkgroupId)); break;
  case Symbol::LocalId:
    value = builder.load(
        builtInVariable(symbol.lane == Symbol::kAllAxes ? BuiltIn::LocalInvocationIndex : BuiltIn::LocalInvocationId));
  }
  return withSignedness(builder, value->type()->isVector() ? builder.extract(value, symbol.lane) : value, false);
}

Instruction* FormEmitter::counterOf(Block* loop) {
  if (Instruction* known = counters_.get(loop)) return known;
  const std::vector<InductionVariable>& variables = indices_.loop(loop).inductionVariables;
  for (const InductionVariable& variable : variables) {
    if (variable.phi->type()->width() == 32 && constantBits(variable.start) == 0 && variable.constantStep() == 1) {
      return counters_[loop] = variable.phi;
    }
  }
  // The loop's edges may have been split since it was analysed, but a phi always names them as they are.
  const Instruction* phi = variables.at(0).phi;
  const bool isLatchFirst = phi->operand(0) == variables[0].next->resolved();
  return counters_[loop] =
             addTripCounter(loop, phi->blockOperand(isLatchFirst ? 3 : 1), phi->blockOperand(isLatchFirst ? 1 : 3));
}

Instruction* FormEmitter::builtInVariable(BuiltIn builtIn) {
  for (const Instruction* entryPoint : function_.entryPoints()) {
    for (Instruction* variable : entryPoint->values(2)) {
      if (variable->isErased() || builtInOf(variable) != builtIn) continue;
      listInInterfaces(function_, variable);
      return variable;
    }
  }
  Module& module = function_.module();
  Type* type = vectorType(module, u32Type(module), builtIn == BuiltIn::LocalInvocationIndex ? 1 : 3);
  Instruction* variable = module.add(
      Section::Globals,
      module.create(Op::Variable, pointerType(module, StorageClass::Input, type), {Literal(StorageClass::Input)}));
  module.decorate(variable, Decoration::BuiltIn, {Literal(builtIn)});
  listInInterfaces(function_, variable);
  return variable;
}

void Sum::add(Instruction* value, std::int64_t factor) {
  const auto bits = static_cast<std::uint32_t>(factor);
  if (bits == 0) return;
  if (value && bits == onesOf(32)) {
    sum_ = builder_.binary(Op::ISub, total(), value);
    return;
  }
  if (!value) {
    value = u32Constant(builder_.module(), bits);
  } else if (bits != 1) {
    value = builder_.binary(Op::IMul, value, u32Constant(builder_.module(), bits));
  }
  sum_ = sum_ ? builder_.binary(Op::IAdd, sum_, value) : value;
}

Instruction* Sum::total() const { return sum_ ? sum_ : u32Constant(builder_.module(), 0); }

Instruction* withSignedness(Builder& builder, Instruction* value, bool isSigned) {
  if (value->type()->isSigned() == isSigned) return value;
  return builder.emit(Op::Bitcast, intType(builder.module(), 32, isSigned), {value});
}

}  // namespace spvopt
