// Load combining and hoisting for read-only memory: inputs, uniform buffers and push constants.
//
// Front ends load each lane through an access chain of its own, and repeat the loads in each branch. If it makes the
// code smaller, one load of the whole vector or matrix in their common dominator replaces them.
//
//   %px = OpAccessChain %p_f32 %uv %0             %v = OpLoad %vec2 %uv
//   %x = OpLoad %f32 %px                   =>     %x = OpCompositeExtract %f32 %v 0
//   %py = OpAccessChain %p_f32 %uv %1             %y = OpCompositeExtract %f32 %v 1
//   %y = OpLoad %f32 %py

#include <algorithm>
#include <unordered_map>

#include "analysis/aliasing.hpp"
#include "analysis/control_flow.hpp"
#include "edit/builder.hpp"
#include "edit/ssa_values.hpp"
#include "ir/constants.hpp"
#include "passes/memory/bound_ranges.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

struct Member {
  Instruction* load;
  /// The column and lane indices that the load has within the group's type. A load of the whole has none.
  std::vector<std::uint32_t> lanes;
};

/// The loads of one scalar, vector or matrix and of its parts, in structured order.
struct Group {
  PointerPath whole;
  Type* type;
  Block* dominator;
  std::vector<Member> members;
};

class LoadSharing {
 public:
  LoadSharing(const Function& function, const PassOptions& options)
      : function_(function),
        module_(function.module()),
        flow_(controlFlowOf(function)),
        aliasing_(function, options.assumeAliasing),
        boundRanges_(module_, *flow_) {}

  bool run() {
    std::vector<Instruction*> loads;
    loads.reserve(function_.instructionCount());
    for (const Block* block : flow_->blocks()) {
      for (Instruction* load : block->instructions()) {
        if (load->is(Op::Load)) loads.push_back(load);
      }
    }
    keepRepeatedRoots(loads);
    std::vector<std::pair<Instruction*, PointerPath>> candidates;
    candidates.reserve(loads.size());
    for (Instruction* load : loads) {
      if (!isCandidate(*load)) continue;
      const PointerPath& path = candidates.emplace_back(load, load->operand(0)).second;
      if (path.storageClass() == StorageClass::Uniform && path.isExact()) boundRanges_.addLoad(path, load->block());
    }
    groups_.reserve(candidates.size());
    for (const auto& [load, path] : candidates) add(load, path);
    bool changed = false;
    for (const Group& group : groups_) {
      if (group.members.size() < 2 || !isWorthSharing(group) || !aliasing_.isReadOnly(group.whole)) continue;
      if (!isBound(group)) continue;
      share(group);
      changed = true;
    }
    return changed;
  }

 private:
  static bool isCandidate(const Instruction& load) {
    const Instruction* root = rootOf(load.operand(0));
    if (!root->is(Op::Variable) || load.type()->isAggregate() || !load.type()->allowsPhi()) return false;
    const StorageClass storage = root->type()->storageClass();
    return (storage == StorageClass::Input || storage == StorageClass::PushConstant || isUniformBuffer(*root)) &&
           load.optionalMask(1) == 0 && isPlainAccess(load);
  }

  void add(Instruction* load, const PointerPath& path) {
    if (!path.isExact() || isNonUniform(*load)) return;
    std::size_t depth = 0;
    Type* type = path.root()->type()->pointee();
    for (; depth < path.indices().size() && (type->isAggregate() || type->isRuntimeArray()); ++depth) {
      type = typeAt(type, path.indices().subspan(depth, 1));
    }
    std::optional<std::vector<std::uint32_t>> lanes = constantMembers(type, path.indices().subspan(depth));
    if (!lanes) return;

    const PointerPath whole = path.prefix(depth);
    const auto [entry, isNew] = groupsByHash_.try_emplace(hashOf(whole), groups_.size());
    if (isNew) groups_.push_back({whole, type, load->block(), {}});
    Group& group = groups_[entry->second];
    if (group.whole.contains(whole) && raiseToDominate(group, load->block())) {
      group.members.push_back({load, std::move(*lanes)});
    }
  }

  bool raiseToDominate(Group& group, const Block* block) const {
    constexpr int kMaxSteps = 16;
    Block* dominator = group.dominator;
    for (int step = 0; !flow_->dominates(dominator, block); ++step) {
      if (step == kMaxSteps) return false;
      dominator = flow_->immediateDominator(dominator);
    }
    if (dominator != group.dominator && !canLoadEarly(group.whole, dominator)) return false;
    group.dominator = dominator;
    return true;
  }

  /// Whether the load may be hoisted to `block`. A branch may guard an index, or a part of a buffer that is not bound.
  bool canLoadEarly(const PointerPath& path, const Block* block) const {
    if (!constantMembers(path.root()->type()->pointee(), path.indices())) return false;
    return path.storageClass() != StorageClass::Uniform || boundRanges_.covers(path, block);
  }

  /// The bound range may end inside a vector or matrix, so some original load must reach its last lane or beyond.
  bool isBound(const Group& group) const {
    if (group.whole.storageClass() != StorageClass::Uniform || boundRanges_.covers(group.whole, group.dominator))
      return true;
    return std::ranges::any_of(group.members, [&](const Member& member) {
      return member.load->block() == group.dominator && reachesLastLane(group.type, member.lanes);
    });
  }

  static bool isWorthSharing(const Group& group) {
    std::vector<std::vector<std::uint32_t>> parts;
    std::uint32_t scalars = 0;
    for (const Member& member : group.members) {
      if (std::ranges::find(parts, member.lanes) != parts.end()) continue;
      parts.push_back(member.lanes);
      scalars += member.load->type()->scalarCount();
    }
    if (parts.size() == 1) return parts[0].empty() || group.type->isVector();
    return !group.type->isMatrix() || (parts.size() > 2 && 2 * scalars >= group.type->scalarCount()) ||
           scalars > group.type->scalarCount();
  }

  void share(const Group& group) {
    Instruction* first = group.members[0].load;
    Builder builder(first->block() == group.dominator ? first : group.dominator->terminator());
    // Sharing an earlier group may have replaced an index.
    const PointerPath path = PointerPath(first->operand(0)).prefix(group.whole.indices().size());
    Instruction* whole = builder.load(builder.accessChain(path.root(), operandsOf(path.indices())));
    const auto isRelaxed = [](const Member& member) {
      return member.load->hasDecoration(Decoration::RelaxedPrecision);
    };
    if (std::ranges::all_of(group.members, isRelaxed)) module_.decorate(whole, Decoration::RelaxedPrecision);

    // The builder may insert before the first load, so that load is replaced last.
    std::vector<std::pair<const Member*, Instruction*>> extracts;
    for (auto member = group.members.rbegin(); member != group.members.rend(); ++member) {
      auto known = std::ranges::find_if(extracts, [&](const auto& other) {
        return other.first->lanes == member->lanes && isRelaxed(*other.first) == isRelaxed(*member);
      });
      if (known == extracts.end()) {
        known = extracts.insert(known, {&*member, builder.extract(whole, member->lanes)});
        if (known->second != whole) inheritValueDecorations(module_, known->second, *member->load);
      }
      member->load->replaceWith(known->second);
    }
  }

  const Function& function_;
  Module& module_;
  std::shared_ptr<const ControlFlow> flow_;
  Aliasing aliasing_;
  BoundRanges boundRanges_;
  std::unordered_map<std::uint64_t, std::size_t> groupsByHash_;
  std::vector<Group> groups_;
};

}  // namespace

bool shareLoads(Function& function, PassContext& context) { return LoadSharing(function, context.options).run(); }

}  // namespace spvopt
