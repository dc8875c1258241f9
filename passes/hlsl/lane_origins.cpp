#include "passes/hlsl/lane_origins.hpp"

#include <algorithm>

#include "ir/constants.hpp"

namespace spvopt::hlsl {
namespace {

std::vector<std::uint32_t> literalsOf(const Instruction& instruction, std::size_t from) {
  std::vector<std::uint32_t> literals;
  for (std::size_t i = from; i < instruction.operandCount(); ++i) literals.push_back(instruction.literal(i));
  return literals;
}

/// Makes `part` the lane that it names among `vectors`, which are laid end to end and may be scalars.
bool stepIntoLanes(Part& part, Operands vectors, std::uint32_t lane) {
  for (Instruction* vector : ValueRange(vectors)) {
    if (lane < vector->type()->laneCount()) {
      part = {vector, vector->type()->isVector() ? std::vector{lane} : std::vector<std::uint32_t>()};
      return true;
    }
    lane -= vector->type()->laneCount();
  }
  return false;
}

bool stepIntoMember(Part& part, Instruction* member) {
  if (!member) return false;
  part.value = member;
  part.members.erase(part.members.begin());
  return true;
}

bool stepBack(Module& module, Part& part) {
  Instruction* value = part.value;
  std::vector<std::uint32_t>& members = part.members;
  if (value->is(Op::CopyObject, Op::CopyLogical, Op::CompositeExtract)) {
    const std::vector<std::uint32_t> outer = literalsOf(*value, 1);
    members.insert(members.begin(), outer.begin(), outer.end());
    part.value = value->operand(0);
    return true;
  }
  if (members.empty()) return false;
  switch (value->op()) {
  case Op::CompositeInsert: {
    const std::vector<std::uint32_t> place = literalsOf(*value, 2);
    const auto [placeEnd, inner] = std::ranges::mismatch(place, members);
    if (placeEnd != place.end() && inner == members.end()) return false;  // It changes some of the part.
    if (placeEnd == place.end()) members.erase(members.begin(), inner);
    part.value = value->operand(placeEnd == place.end() ? 0 : 1);
    return true;
  }
  case Op::VectorShuffle: return stepIntoLanes(part, value->operands().first(2), value->literal(2 + members[0]));
  case Op::CompositeConstruct:
    if (value->type()->isVector()) return stepIntoLanes(part, value->operands(), members[0]);
    return stepIntoMember(part, value->operand(members[0]));
  default: return stepIntoMember(part, constantMember(module, value, members[0]));
  }
}

}  // namespace

Part tracePart(Module& module, Part part) {
  constexpr int kMaxSteps = 1024;
  for (int step = 0; step < kMaxSteps && stepBack(module, part);) ++step;
  return part;
}

}  // namespace spvopt::hlsl
