#pragma once

#include "analysis/control_flow.hpp"

namespace spvopt::tiling {

/// One index on the way from a buffer to an element.
struct Level {
  enum Kind : std::uint8_t {
    Member,
    /// Chooses among buffers.
    Descriptor,
    /// An array, a matrix or a vector.
    FixedArray,
    RuntimeArray,
    /// The first index of an OpPtrAccessChain.
    PointerOffset,
  };

  Kind kind;
  Instruction* index;
  /// What is indexed.
  Type* composite;

  bool canVary() const { return kind != Member && kind != Descriptor; }
};

/// A load from, or a store to, a storage buffer.
struct BufferAccess {
  Instruction* instruction;
  /// A variable, or a physical pointer.
  Instruction* root;
  std::vector<Level> levels;
  /// What the levels lead to.
  Type* element;
  /// If set, the element is a vector, and this is the component that is loaded.
  Instruction* lane = nullptr;
  /// If set, the module may only store the element, and this conversion to 32 bits is the one use of the load.
  Instruction* widening = nullptr;

  /// What a tile holds for each element.
  Type* tileElement() const { return widening ? widening->type() : element; }
  bool isWidenedLike(const BufferAccess& other) const {
    return tileElement() == other.tileElement() && (!widening || widening->op() == other.widening->op());
  }
  bool isStore() const { return instruction->is(Op::Store); }
  bool isPhysical() const { return root->type()->storageClass() == StorageClass::PhysicalStorageBuffer; }
  /// The scalars that it moves.
  std::uint32_t scalarCount() const { return lane ? 1 : element->scalarCount(); }
};

/// Lists the accesses in structured order. A buffer that is never stored to, and of whose vectors several components
/// are loaded, has whole vectors for elements: one wide load then serves them all.
std::vector<BufferAccess> findBufferAccesses(const Function& function);

}  // namespace spvopt::tiling
