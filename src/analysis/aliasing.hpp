#pragma once

#include "analysis/memory_effect.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/variable_uses.hpp"

namespace spvopt {

enum class Alias : std::uint8_t { No, May, Must };

/// Which pointers of one function can name the same memory. It costs nothing to make: what needs a scan of the
/// function or of the globals is found when first asked for, and is a snapshot from then on.
///
/// Two variables alias only if they share a set and binding, if one is Aliased, or if both are Workgroup blocks.
/// A physical pointer may alias any buffer. Any other pointer of unknown origin may alias whatever of its storage
/// class it could have been given. In a kernel, all that is not Restrict may alias.
///
/// Whether an access may be touched at all is a question for isVolatileAccess().
class Aliasing {
 public:
  /// With `assumeAliasing`, all buffers that are not Restrict count as Aliased.
  Aliasing(const Function& function, bool assumeAliasing) : function_(function), assumeAliasing_(assumeAliasing) {}

  /// Must: the very same part. May includes one part holding the other. A value that both paths name is taken to be
  /// the same in both, which is not so across the trips of a loop that computes it, nor across invocations. For paths
  /// into variables, No rests on constants alone and always holds.
  Alias alias(const PointerPath& a, const PointerPath& b) const;
  bool mayAlias(const PointerPath& a, const PointerPath& b) const { return alias(a, b) != Alias::No; }
  /// Whether anything reached from one root() can be reached from the other, whatever the indices.
  bool mayShareMemory(const Instruction* rootA, const Instruction* rootB) const;

  /// Whether no invocation changes this memory while the shader runs.
  bool isReadOnly(const PointerPath& path) const;
  /// Whether a pointer of unknown origin or a callee can reach this variable. Globals always can be reached; see
  /// VariableUses for what the module really does with them.
  bool escapes(const Instruction* variable) const;

  /// These count what a barrier, an atomic or a call does on behalf of others: see MemoryEffect.
  bool mayRead(const Instruction& instruction, const PointerPath& path) const;
  bool mayWrite(const Instruction& instruction, const PointerPath& path) const;
  bool reaches(Reach reach, const PointerPath& path) const;

 private:
  bool mayVariablesAlias(const Instruction& a, const Instruction& b) const;
  bool isAliased(const Instruction& variable) const;
  bool mayBeWrittenUnderAnotherName(const Instruction& buffer) const;
  bool touches(Instruction* pointer, bool isUnbounded, const PointerPath& path) const;

  const Function& function_;
  bool assumeAliasing_;
  mutable std::optional<VariableUses> uses_;
};

/// Uniform, StorageBuffer, PhysicalStorageBuffer and their like: memory that the host can bind or address twice.
bool isBufferClass(StorageClass storage);
/// Whether `root` is a variable that holds an array of buffers, so that the first index into it picks a descriptor.
bool isDescriptorArray(const Instruction& root);
/// Whether a variable in the Workgroup class overlays the others. Offsets and strides alone do not make it do so.
bool isWorkgroupBlock(const Instruction& variable);
/// Whether a variable in the Uniform class is a uniform buffer, and not a storage buffer of the old style.
bool isUniformBuffer(const Instruction& variable);
/// Whether `function` is an entry point whose outputs no other invocation can see.
bool ownsItsOutputs(const Function& function);
/// Whether the variable, or a member on the way to the pointee, has a decoration such as NonWritable or NonReadable.
/// A block counts as having what all its members have.
bool hasMemoryDecoration(const PointerPath& path, Decoration decoration);

}  // namespace spvopt
