// What the instrumentations have in common.
#pragma once

#include "edit/builder.hpp"
#include "ir/constants.hpp"
#include "ir/types.hpp"
#include "spv-run/reflect/shader.hpp"

namespace spvrun {

/// A new global variable, listed in the entry points that must know of it.
Instruction* addGlobal(const Shader& shader, StorageClass storage, Type* type, Instruction* initializer = nullptr);

/// A new Private word that starts at zero.
Instruction* addCounter(const Shader& shader);

/// A new storage buffer of 32-bit words.
Instruction* addWordBuffer(const Shader& shader, Binding binding);
Instruction* pointerToWord(Builder& builder, Instruction* wordBuffer, Instruction* index);

/// The bits of a 32-bit scalar as an unsigned integer.
Instruction* asWord(Builder& builder, Instruction* value);
/// The low word of an index of any width. A narrow one is sign-extended, as an access chain reads it.
Instruction* indexAsWord(Builder& builder, Instruction* index);
/// The scope operand of a subgroup operation. The module gets the version and the capability that the operation needs.
Instruction* subgroupScope(Module& module, Capability capability);
/// The value of an integer built-in input, which is declared if the entry point lacks it.
Instruction* loadBuiltIn(const Shader& shader, Builder& builder, BuiltIn builtIn);

/// A new function without parameters or result, and with one empty block.
Function* addProcedure(Module& module);
void callBefore(Instruction* position, Function* procedure);

/// The returns of the entry function.
std::vector<Instruction*> entryReturns(const Shader& shader);

/// A scalar or vector constant with `value` in every lane, converted to the type.
Instruction* numberConstant(Module& module, Type* type, double value);

}  // namespace spvrun
