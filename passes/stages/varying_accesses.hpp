#pragma once

#include "analysis/varyings.hpp"
#include "ir/side_table.hpp"

namespace spvopt {

/// A snapshot of what the code of a module reads of its inputs or of its outputs, and of where it writes them.
class VaryingAccesses {
 public:
  struct Write {
    /// An OpStore or an OpCopyMemory that may be removed.
    Instruction* instruction;
    VaryingPart target;
  };

  VaryingAccesses(const Module& module, StorageClass storage);

  /// Whether an effect of the module may depend on the scalar at `position` of the varying.
  bool isRead(const Varying& varying, std::size_t position) const;
  std::span<const Write> writes(const Varying& varying) const;

 private:
  struct Accesses {
    Varying varying;
    std::vector<bool> isRead;
    std::vector<Write> writes;

    void read(const VaryingPart& part);
  };
  class FunctionScan;

  InstructionMap<Accesses> accesses_;
};

}  // namespace spvopt
