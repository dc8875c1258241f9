#pragma once

#include "edit/builder.hpp"

namespace spvopt {

/// How a function's result gets from several returns to one. Phis carry it, but no phi may hold an image or a pointer.
/// So a result that holds those travels in parts, and such a part must be the same at every return.
class ResultParts {
 public:
  using Values = std::vector<Instruction*>;

  /// Returns nullopt if the returns that end these blocks differ in an image or a pointer. It edits no code.
  static std::optional<ResultParts> plan(const Function& function, std::span<Block* const> returns);

  /// Emits the carried parts of what `block` returns.
  Values takeApart(Block* block) const;
  /// Returns null for a void function. The result may use values that repairSsa() has yet to bring there.
  Instruction* assemble(Builder& builder, const Values& carried) const;

 private:
  struct Part {
    std::vector<std::uint32_t> path;
    Type* type;
    Instruction* common = nullptr;  // Null if it is carried.
  };

  explicit ResultParts(Type* type) : type_(type) {}
  bool findParts();
  static bool findCommonValue(Part& part, std::span<Block* const> returns);

  Type* type_;
  std::vector<Part> parts_;
};

}  // namespace spvopt
