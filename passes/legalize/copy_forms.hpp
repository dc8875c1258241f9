#pragma once

#include "edit/plain_twins.hpp"

namespace spvopt::legalize {

/// How data is copied between a laid-out type and its plain twin.
enum class CopyForm : std::uint8_t {
  ByMembers,  ///< Extracts and constructs.
  Logical,    ///< OpCopyLogical.
  InLoops,    ///< Element by element. Only memory can be indexed dynamically, so this needs a pointer on each side.
  Impossible,
};

/// Chooses the form for each type of a module.
///
/// naga refuses OpCopyLogical, and SPIRV-Cross expands it to the default length of an array that specialization sizes.
/// It is therefore used only where the module has one already, or where nothing else is of a reasonable size.
class CopyForms {
 public:
  CopyForms(const Module& module, PlainTwins& twins);

  /// `type` has a layout.
  CopyForm operator[](const Type* type) const;

 private:
  struct Expansion {
    std::uint64_t instructions = 0;
    bool hasLoop = false;
  };

  Expansion expansionOf(const Type& aggregate) const;

  InstructionMap<Expansion> expansions_;
  bool mayCopyLogically_;
  bool copiesLogically_ = false;
};

}  // namespace spvopt::legalize
