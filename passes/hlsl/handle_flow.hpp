#pragma once

#include <map>

#include "analysis/pointer_path.hpp"
#include "ir/side_table.hpp"

namespace spvopt::hlsl {

/// A handle that is made straight from a variable or a pointer parameter.
struct Origin {
  Instruction* value;
  PointerPath path;
  /// Whether the handle is loaded from the path. Otherwise it is the pointer itself.
  bool isLoaded;
  bool isNonUniform;
};

/// A snapshot of where the handles of a module can go: a points-to analysis by unification (Steensgaard, 1996) that
/// tells the members of structs apart, but not the elements of arrays.
///
/// A *carrier* is a value that only holds or passes on handles: a variable, a phi, a struct, a parameter and so on. A
/// handle enters the carriers at an *inflow*, and leaves them at a *use*.
class HandleFlow {
 public:
  struct Edge {
    Instruction* user;
    std::uint32_t operand;
  };

  explicit HandleFlow(const Module& module);

  /// If this is false, some handle is made or held in a way that the analysis does not follow.
  bool isComplete() const { return isComplete_; }
  /// A function is a carrier if it returns handles.
  std::span<Instruction* const> carriers() const { return carriers_; }
  bool isCarrier(const Instruction* value) const { return firstCells_.contains(value); }
  /// The operand of each is undefined, or has an originOf().
  std::span<const Edge> inflows() const { return inflows_; }
  /// The operand of each is a carrier of one handle, or in an OpImageTexelPointer a pointer to one.
  std::span<const Edge> uses() const { return uses_; }

  /// Equal origins with constant indices appear once.
  std::span<const Origin> origins() const { return origins_; }
  std::uint32_t originOf(const Instruction* handle) const { return originNumbers_.get(handle); }
  /// The origins that the operand of a use may have, in rising order.
  std::span<const std::uint64_t> originsAt(const Edge& use) const;

 private:
  /// A carrier has a cell for each handle in it.
  using Cell = std::uint32_t;

  void findCarriers(Function& function);
  bool carries(const Instruction& value) const;
  void addCarrier(Instruction* value);
  std::uint32_t cellCount(Type* type);
  Cell cellAt(const Instruction& whole, const Instruction& access, std::uint32_t from);

  void connect(Instruction* user);
  void connectCall(Instruction* call);
  Cell cellOf(const Instruction* carrier);
  void flowInto(Edge edge, Cell first);
  void unite(const Instruction* part, Cell first);
  void noteUse(Edge edge);
  bool addOrigin(Instruction* handle);
  void collectOrigins();
  Cell leaderOf(Cell cell) const;

  const Module& module_;
  std::vector<Instruction*> carriers_;
  InstructionMap<Cell> firstCells_;
  InstructionMap<std::uint32_t> cellCounts_;  // By type.
  mutable std::vector<Cell> leaders_;         // A union-find forest.
  std::vector<Edge> inflows_;
  std::vector<Edge> uses_;
  std::vector<Origin> origins_;
  InstructionMap<std::uint32_t> originNumbers_;
  std::map<std::vector<std::uint64_t>, std::uint32_t> constantOrigins_;
  std::vector<std::pair<Cell, std::uint32_t>> entries_;       // The origins that flow into each cell.
  std::map<Cell, std::vector<std::uint64_t>> originsByCell_;  // By leader.
  bool isComplete_ = true;
};

}  // namespace spvopt::hlsl
