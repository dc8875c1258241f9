#pragma once

#include <unordered_map>

#include "analysis/control_flow.hpp"

namespace spvopt {

/// All loads, stores and copies of a function's local variables, found in one sweep. For each variable it builds the
/// tree of the parts that constant indices name, and only those, so a huge array costs no more than its accesses.
class LocalAccesses {
 public:
  using PartIndex = std::uint32_t;
  static constexpr PartIndex kNone = 0xFFFFFFFF;

  struct Part {
    Type* type;
    std::uint32_t variable;
    PartIndex parent = kNone;
    std::uint32_t member = 0;  ///< Its index in the parent.
    PartIndex firstChild = kNone;
    PartIndex nextSibling = kNone;
    std::uint32_t childCount = 0;
    std::uint32_t accessCount = 0;  ///< Of exactly this part.
  };

  struct Variable {
    Instruction* instruction;
    PartIndex root;
    /// False once it is indexed dynamically or out of range, accessed as volatile, or its address escapes.
    bool isPromotable = true;
  };

  /// A load reads, a store writes, and a copy does either or both.
  struct Access {
    Instruction* instruction;
    PartIndex read;
    PartIndex written;
  };

  /// An access chain, a copy of a pointer or a DebugDeclare, which goes when its variable goes.
  struct Dependent {
    Instruction* instruction;
    std::uint32_t variable;
  };

  explicit LocalAccesses(const Function& function);

  /// The part for a member of `parent`, added if no access chain has named it.
  PartIndex child(PartIndex parent, std::uint32_t member);
  bool isPromoted(PartIndex part) const { return part != kNone && variables[parts[part].variable].isPromotable; }

  std::vector<Variable> variables;
  /// Each comes after its parent.
  std::vector<Part> parts;
  /// In dominator order, followed by those in unreachable blocks.
  std::vector<Access> accesses;
  std::vector<Dependent> dependents;
  /// The access chains whose index was not a constant.
  std::vector<Instruction*> dynamicChains;

 private:
  void sweep(const Block& block);
  void addVariable(Instruction* variable);
  void followChain(Instruction* chain);
  void addAccess(Instruction* access, PartIndex read, PartIndex written);
  void escapeOperands(const Instruction& user, std::size_t from);
  void keepInMemory(PartIndex part) { variables[parts[part].variable].isPromotable = false; }
  PartIndex partOf(const Instruction* pointer) const { return pointers_.get(pointer, kNone); }

  /// The children of a part with more members than this are found by hashing, not by a walk of their list.
  static constexpr std::uint32_t kListedChildren = 16;
  InstructionMap<PartIndex> pointers_;
  std::unordered_map<std::uint64_t, PartIndex> hashedChildren_;
};

}  // namespace spvopt
