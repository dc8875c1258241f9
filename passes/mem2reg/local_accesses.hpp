#pragma once

#include <unordered_map>

#include "analysis/control_flow.hpp"

namespace spvopt {

/// Collects the loads, stores and copies of a function's local variables in one scan. Each variable gets a tree of its
/// parts. The tree holds only the parts that constant indices name, so a huge array costs no more than its accesses.
class LocalAccesses {
 public:
  using PartIndex = std::uint32_t;
  static constexpr PartIndex kNone = 0xFFFFFFFF;

  struct Part {
    Type* type;
    std::uint32_t variable;
    PartIndex parent = kNone;
    std::uint32_t member = 0;  ///< The index of this part in its parent.
    PartIndex firstChild = kNone;
    PartIndex nextSibling = kNone;
    std::uint32_t childCount = 0;
    std::uint32_t accessCount = 0;  ///< Accesses to the parts inside this one are not counted.
  };

  struct Variable {
    Instruction* instruction;
    PartIndex root;
    /// A dynamic or out-of-range index, a volatile access or an escaping address makes this false.
    bool isPromotable = true;
  };

  /// A load sets `read`, a store sets `written`, and a copy sets either or both. An unused field is kNone.
  struct Access {
    Instruction* instruction;
    PartIndex read;
    PartIndex written;
  };

  /// An instruction that is erased with its variable: an access chain, a pointer copy or a DebugDeclare.
  struct Dependent {
    Instruction* instruction;
    std::uint32_t variable;
  };

  explicit LocalAccesses(const Function& function);

  /// Returns the part for a member of `parent`, and adds it to the tree if it is missing.
  PartIndex child(PartIndex parent, std::uint32_t member);
  bool isPromoted(PartIndex part) const { return part != kNone && variables[parts[part].variable].isPromotable; }

  std::vector<Variable> variables;
  /// Each part comes after its parent.
  std::vector<Part> parts;
  /// The accesses are in dominator order. Those in unreachable blocks come last.
  std::vector<Access> accesses;
  std::vector<Dependent> dependents;
  /// These access chains have an index that is not constant, but may become so once other variables are promoted.
  std::vector<Instruction*> dynamicChains;

 private:
  void scanBlock(const Block& block);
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
