#include "passes/inline/result_parts.hpp"

#include "edit/composites.hpp"
#include "edit/ssa_repair.hpp"
#include "ir/constants.hpp"

namespace spvopt {

std::optional<ResultParts> ResultParts::plan(const Function& function, std::span<Block* const> returns) {
  ResultParts result(function.type());
  if (!result.findParts()) return std::nullopt;
  for (Part& part : result.parts_) {
    if (!part.type->allowsPhi() && !findCommonValue(part, returns)) return std::nullopt;
  }
  return result;
}

bool ResultParts::findParts() {
  constexpr std::size_t kMaxParts = 256;
  std::vector<Part> pending;
  if (!type_->isVoid()) pending.push_back({{}, type_});
  for (std::size_t i = 0; i < pending.size(); ++i) {
    const Part part = pending[i];
    if (part.type->allowsPhi() || !part.type->isAggregate()) {
      parts_.push_back(part);
      continue;
    }
    if (part.type->hasUnknownSize() || pending.size() + part.type->memberCount() > kMaxParts) return false;
    for (std::uint32_t member = 0; member < part.type->memberCount(); ++member) {
      pending.push_back({part.path, part.type->member(member)});
      pending.back().path.push_back(member);
    }
  }
  return true;
}

bool ResultParts::findCommonValue(Part& part, std::span<Block* const> returns) {
  for (const Block* block : returns) {
    Instruction* value = block->terminator()->operand(0);
    for (const std::uint32_t member : part.path) {
      if (value) value = findMember(block->function()->module(), value, member);
    }
    if (!value || (value->block() && !isRepairable(*value))) return false;
    // Each return may have made its own load of one descriptor.
    const bool isSame = !part.common || part.common == value ||
                        (value->block() && !value->is(Op::Variable, Op::Phi) &&
                         isOperation(*part.common, value->op(), value->type(), value->operands()));
    if (!isSame) return false;
    part.common = value;
  }
  return true;
}

ResultParts::Values ResultParts::takeApart(Block* block) const {
  Builder builder(block->terminator());
  Values carried;
  for (const Part& part : parts_) {
    if (!part.common) carried.push_back(extractPath(builder, block->terminator()->operand(0), part.path));
  }
  return carried;
}

Instruction* ResultParts::assemble(Builder& builder, const Values& carried) const {
  if (type_->isVoid()) return nullptr;
  Instruction* result = type_->isAggregate() ? undefValue(builder.module(), type_) : nullptr;
  auto next = carried.begin();
  for (const Part& part : parts_) result = builder.insert(part.common ? part.common : *next++, result, part.path);
  return result;
}

}  // namespace spvopt
