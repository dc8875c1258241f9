#include "passes/stages/varying_accesses.hpp"

#include "analysis/all_instructions.hpp"
#include "analysis/pointer_path.hpp"
#include "analysis/users.hpp"
#include "edit/demanded_lanes.hpp"
#include "ir/constants.hpp"
#include "ir/effects.hpp"

namespace spvopt {

class VaryingAccesses::FunctionScan {
 public:
  FunctionScan(const Function& function, InstructionMap<Accesses>& accesses)
      : accesses_(accesses), users_(function), demanded_(function) {}

  void visit(Instruction* user) {
    for (std::uint32_t i = 0; i < user->operandCount(); ++i) {
      if (user->operands()[i].isLiteral() || !user->operand(i)->type()->isPointer()) continue;
      const PointerPath path(user->operand(i));
      if (Accesses* accesses = accesses_.find(path.root())) visitUse(user, i, path, *accesses);
    }
  }

 private:
  /// Whether the result of `user` is the value that its operand at `position` points to, lane for lane.
  static bool loadsFrom(const Instruction& user, std::uint32_t position) {
    const Glsl op = user.glslOp();
    if (op == Glsl::InterpolateAtCentroid || op == Glsl::InterpolateAtSample || op == Glsl::InterpolateAtOffset) {
      return position == firstArgument(user);
    }
    return user.is(Op::Load);
  }

  void visitUse(Instruction* user, std::uint32_t position, const PointerPath& path, Accesses& accesses) {
    if (derivesPointer(*user) && rootOf(user) == path.root()) return;
    VaryingPart part(accesses.varying);
    for (const Instruction* index : path.indices()) part = part.member(constantIndex(index));
    const bool isWrite = user->is(Op::Store, Op::CopyMemory) && position == 0;
    const bool isFollowed = path.isExact() && &part.type() == path.pointer()->type()->pointee();
    if (isFollowed && isWrite && !isVolatileAccess(*user)) {
      accesses.writes.push_back({user, part});
    } else if (isFollowed && loadsFrom(*user, position) && user->type() == &part.type()) {
      readValue(user, part, accesses);
    } else {
      accesses.read(part);
    }
  }

  /// DemandedLanes knows only the outermost members of a value, so extracts are followed to the vectors within.
  void readValue(const Instruction* loaded, const VaryingPart& whole, Accesses& accesses) const {
    std::vector<std::pair<const Instruction*, VaryingPart>> pending{{loaded, whole}};
    while (!pending.empty()) {
      const auto [value, part] = std::move(pending.back());
      pending.pop_back();
      bool isUsedWhole = false;
      for (const Instruction* user : users_.users(value)) {
        if (user->is(Op::CompositeExtract)) {
          VaryingPart member = part;
          for (std::uint32_t i = 1; i < user->operandCount(); ++i) member = member.member(user->literal(i));
          pending.emplace_back(user, std::move(member));
        } else if (value->type()->containsStorageOnly() && user->is(Op::FConvert, Op::SConvert, Op::UConvert)) {
          pending.emplace_back(user, part);
        } else {
          isUsedWhole = true;
        }
      }
      if (isUsedWhole) readLanes(demanded_[value], part, accesses);
    }
  }

  static void readLanes(LaneMask lanes, const VaryingPart& part, Accesses& accesses) {
    if (lanes == kAllLanes) return accesses.read(part);
    for (std::uint32_t i = 0; lanes != 0 && i < part.type().memberCount(); ++i) {
      if ((lanes & laneBit(i)) != 0) accesses.read(part.member(i));
    }
  }

  InstructionMap<Accesses>& accesses_;
  UserIndex users_;
  DemandedLanes demanded_;
};

void VaryingAccesses::Accesses::read(const VaryingPart& part) {
  for (const std::uint32_t position : part.scalars()) isRead.at(position) = true;
}

VaryingAccesses::VaryingAccesses(const Module& module, StorageClass storage) : accesses_(module) {
  for (const Instruction* entryPoint : module.entryPoints()) {
    for (Varying& varying : varyingsOf(*entryPoint, storage)) {
      if (varying.unknownFrom || accesses_.contains(varying.variable)) continue;
      Accesses& accesses = accesses_[varying.variable];
      accesses.isRead.resize(varying.scalars.size());
      accesses.varying = std::move(varying);
    }
  }
  for (const Instruction* global : module.globals()) {
    for (const Instruction* value : global->values()) {
      Accesses* accesses = accesses_.find(value);
      if (accesses && !global->isDebug()) accesses->read(VaryingPart(accesses->varying));
    }
  }
  for (const Function* function : module.functions()) {
    if (!function->hasBody() || accesses_.size() == 0) continue;
    FunctionScan scan(*function, accesses_);
    forEachInstruction(*function, [&](Instruction* instruction) { scan.visit(instruction); });
  }
}

bool VaryingAccesses::isRead(const Varying& varying, std::size_t position) const {
  // Two stages that share a variable may disagree on whether it is arrayed.
  const Accesses* accesses = accesses_.find(varying.variable);
  return !accesses || accesses->varying.isArrayed != varying.isArrayed || accesses->isRead[position];
}

std::span<const VaryingAccesses::Write> VaryingAccesses::writes(const Varying& varying) const {
  const Accesses* accesses = accesses_.find(varying.variable);
  return accesses ? std::span(accesses->writes) : std::span<const Write>();
}

}  // namespace spvopt
