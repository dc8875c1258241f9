#include "spv-run/instrument/edits.hpp"

#include <algorithm>

namespace spvrun {

Instruction* addGlobal(const Shader& shader, StorageClass storage, Type* type, Instruction* initializer) {
  Module& module = shader.module();
  Instruction* variable = module.create(Op::Variable, pointerType(module, storage, type), {Literal(storage)});
  if (initializer != nullptr) module.appendOperands(variable, {initializer});
  module.add(Section::Globals, variable);
  if (storage == StorageClass::Input) {
    module.appendOperands(shader.declaration(), {variable});
  } else if (module.header.version >= spirvVersion(1, 4)) {
    // Other entry points may call the functions that use it.
    for (Instruction* entryPoint : module.entryPoints()) module.appendOperands(entryPoint, {variable});
  }
  return variable;
}

Instruction* addCounter(const Shader& shader) {
  return addGlobal(shader, StorageClass::Private, u32Type(shader.module()), u32Constant(shader.module(), 0));
}

Instruction* addWordBuffer(const Shader& shader, Binding binding) {
  Module& module = shader.module();
  const bool hasStorageClass = module.header.version >= spirvVersion(1, 3);
  Instruction* words = module.create(Op::TypeRuntimeArray, nullptr, {u32Type(module)});
  module.decorate(words, Decoration::ArrayStride, {Literal(4U)});
  module.add(Section::Globals, words);
  Instruction* block = module.create(Op::TypeStruct, nullptr, {words});
  module.decorate(block, hasStorageClass ? Decoration::Block : Decoration::BufferBlock);
  module.annotate(block, Op::MemberDecorate, {Literal(0U), Literal(Decoration::Offset), Literal(0U)});
  module.add(Section::Globals, block);

  Instruction* buffer =
      addGlobal(shader, hasStorageClass ? StorageClass::StorageBuffer : StorageClass::Uniform, block->asType());
  module.decorate(buffer, Decoration::DescriptorSet, {Literal(binding.set)});
  module.decorate(buffer, Decoration::Binding, {Literal(binding.binding)});
  return buffer;
}

Instruction* pointerToWord(Builder& builder, Instruction* wordBuffer, Instruction* index) {
  return builder.accessChain(wordBuffer, {u32Constant(builder.module(), 0), index});
}

Instruction* asWord(Builder& builder, Instruction* value) {
  Type* word = u32Type(builder.module());
  return value->type() == word ? value : builder.emit(Op::Bitcast, word, {value});
}

Instruction* indexAsWord(Builder& builder, Instruction* index) {
  if (index->type()->width() == 32) return asWord(builder, index);
  return builder.emit(Op::SConvert, u32Type(builder.module()), {index});
}

Instruction* subgroupScope(Module& module, Capability capability) {
  module.header.version = std::max(module.header.version, spirvVersion(1, 3));
  if (!module.hasCapability(capability))
    module.add(Section::Capabilities, module.create(Op::Capability, nullptr, {Literal(capability)}));
  return u32Constant(module, Literal(Scope::Subgroup).word);
}

Instruction* loadBuiltIn(const Shader& shader, Builder& builder, BuiltIn builtIn) {
  for (Instruction* variable : shader.declaration()->values(2)) {
    if (variable->decorationValue(Decoration::BuiltIn) == Literal(builtIn).word)
      return asWord(builder, builder.load(variable));
  }
  Instruction* variable = addGlobal(shader, StorageClass::Input, u32Type(shader.module()));
  shader.module().decorate(variable, Decoration::BuiltIn, {Literal(builtIn)});
  if (shader.stage() == Stage::Fragment) shader.module().decorate(variable, Decoration::Flat);
  return builder.load(variable);
}

Function* addProcedure(Module& module) {
  Instruction* signature = module.intern(Op::TypeFunction, nullptr, {voidType(module)});
  Function* function = module.create(Op::Function, voidType(module), {Literal(0U), signature})->asFunction();
  function->addBlock();
  return function;
}

void callBefore(Instruction* position, Function* procedure) {
  Builder(position).emit(Op::FunctionCall, procedure->type(), {procedure});
}

std::vector<Instruction*> entryReturns(const Shader& shader) {
  std::vector<Instruction*> returns;
  for (const Block* block : shader.functions().front()->blocks()) {
    if (block->terminator()->is(Op::Return)) returns.push_back(block->terminator());
  }
  return returns;
}

Instruction* numberConstant(Module& module, Type* type, double value) {
  return splatConstant(module, type, fromNumber(scalarTypeOf(type->scalarType()), value));
}

}  // namespace spvrun
