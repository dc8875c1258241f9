#include "passes/hlsl/handle_flow.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/all_instructions.hpp"
#include "analysis/handles.hpp"
#include "edit/logical_copy.hpp"
#include "ir/constants.hpp"

namespace spvopt::hlsl {
namespace {

/// Structs can double with each declaration.
constexpr std::uint32_t kMaxCellsPerValue = 4096;

/// Whether `value` is a pointer to memory that holds handles, and no handle itself.
bool isPlace(const Module& module, const Instruction& value) { return pointsToHandles(module, *value.type()); }

Type* heldType(const Module& module, const Instruction& value) {
  return isPlace(module, value) ? value.type()->pointee() : value.type();
}

}  // namespace

HandleFlow::HandleFlow(const Module& module)
    : module_(module), firstCells_(module), cellCounts_(module), originNumbers_(module) {
  for (Instruction* global : module.globals()) {
    if (global->is(Op::Variable) && isPlace(module, *global)) addCarrier(global);
  }
  const std::size_t globalCount = carriers_.size();
  for (Function* function : module.functions()) findCarriers(*function);
  if (!isComplete_) return;

  for (Instruction* global : std::span(carriers_).first(globalCount)) connect(global);
  for (const Function* function : module.functions())
    forEachInstruction(*function, [&](Instruction* user) { connect(user); });
  collectOrigins();
}

std::span<const std::uint64_t> HandleFlow::originsAt(const Edge& use) const {
  const auto found = originsByCell_.find(leaderOf(firstCells_.get(use.user->operand(use.operand))));
  return found == originsByCell_.end() ? std::span<const std::uint64_t>() : found->second;
}

// Finding the carriers.

void HandleFlow::findCarriers(Function& function) {
  const std::size_t countBefore = carriers_.size();
  if (containsHandle(module_, *function.type())) addCarrier(&function);
  for (Instruction* parameter : function.parameters()) {
    const Type& type = *parameter->type();
    if (type.isPointer() ? isPlace(module_, *parameter) : containsHandle(module_, type)) addCarrier(parameter);
  }
  // Other modules count on the signatures of a library.
  if (carriers_.size() > countBefore && function.hasDecoration(Decoration::LinkageAttributes)) isComplete_ = false;
  forEachInstruction(function, [&](Instruction* value) {
    if (carries(*value)) addCarrier(value);
  });
}

bool HandleFlow::carries(const Instruction& value) const {
  if (value.is(Op::Variable) || derivesPointer(value)) {
    return isPlace(module_, value) || (value.is(Op::CopyObject) && isCarrier(value.operand(0)));
  }
  if (!containsHandle(module_, *value.type())) return false;
  if (value.is(Op::Load)) return isPlace(module_, *value.operand(0));
  if (value.is(Op::CopyObject)) return value.type()->isAggregate() || isCarrier(value.operand(0));
  return value.is(Op::Phi, Op::Select, Op::CompositeConstruct, Op::CompositeInsert, Op::CompositeExtract,
                  Op::CopyLogical, Op::FunctionCall);
}

void HandleFlow::addCarrier(Instruction* value) {
  // A pointer to handles that is itself chosen or held would be both a place and a handle.
  const bool isDeclaredPlace = value->is(Op::Variable, Op::FunctionParameter) || derivesPointer(*value);
  const std::uint32_t count = cellCount(heldType(module_, *value));
  if ((isPlace(module_, *value) && !isDeclaredPlace) || count > kMaxCellsPerValue) isComplete_ = false;
  if (!isComplete_) return;
  const auto first = static_cast<Cell>(leaders_.size());
  carriers_.push_back(value);
  firstCells_[value] = first;
  leaders_.resize(first + count);
  std::iota(leaders_.begin() + first, leaders_.end(), first);
}

std::uint32_t HandleFlow::cellCount(Type* type) {
  if (const std::uint32_t* known = cellCounts_.find(type)) return *known;
  for (const Type* part : partsInsideOut(module_, type)) {
    std::uint32_t count = isHandle(module_, *part) ? 1 : 0;
    for (std::uint32_t i = 0; part->isAggregate() && i < (part->isStruct() ? part->memberCount() : 1); ++i) {
      count = std::min(count + cellCounts_.get(part->member(i)), kMaxCellsPerValue + 1);
    }
    cellCounts_[part] = count;
  }
  return cellCounts_[type];
}

/// The operands of `access` from `from` on lead into `whole`. They are the literals of an extract or an insert, or the
/// indices of an access chain.
HandleFlow::Cell HandleFlow::cellAt(const Instruction& whole, const Instruction& access, std::uint32_t from) {
  Cell cell = firstCells_.get(&whole);
  const Type* type = heldType(module_, whole);
  for (const Operand& step : access.operands(from)) {
    const auto member =
        static_cast<std::uint32_t>(step.isLiteral() ? step.word() : constantIndex(step.value()).value_or(0));
    for (std::uint32_t i = 0; type->isStruct() && i < member; ++i) cell += cellCount(type->member(i));
    type = type->member(member);
  }
  return cell;
}

// Connecting them.

void HandleFlow::connect(Instruction* user) {
  const bool carries = isCarrier(user);
  const Cell own = firstCells_.get(user);
  switch (user->op()) {
  case Op::Variable:
    if (carries && initializerOf(*user)) flowInto({user, 1}, own);
    return;
  case Op::Store:
    if (!isPlace(module_, *user->operand(0))) break;
    return flowInto({user, 1}, cellOf(user->operand(0)));
  case Op::AccessChain:
  case Op::InBoundsAccessChain:
  case Op::Load:
    if (!isPlace(module_, *user->operand(0))) break;
    [[fallthrough]];
  case Op::CompositeExtract:
    if (!carries) return;
    isComplete_ &= isCarrier(user->operand(0));
    if (isComplete_) unite(user, user->is(Op::Load) ? cellOf(user->operand(0)) : cellAt(*user->operand(0), *user, 1));
    return;
  case Op::CompositeInsert:
    if (!carries) return;
    flowInto({user, 0}, cellAt(*user, *user, 2));
    return flowInto({user, 1}, own);
  case Op::CompositeConstruct:
    if (!carries) return;
    for (std::uint32_t i = 0, cell = own; i < user->operandCount(); ++i) {
      flowInto({user, i}, cell);
      if (user->type()->isStruct()) cell += cellCount(user->type()->member(i));
    }
    return;
  case Op::CopyObject:
  case Op::CopyLogical:
  case Op::Select:
  case Op::Phi:
    // A condition or a block holds no handle, and so is passed over.
    for (std::uint32_t i = 0; carries && i < user->operandCount(); ++i) flowInto({user, i}, own);
    return;
  case Op::ReturnValue: return flowInto({user, 0}, firstCells_.get(user->block()->function()));
  case Op::FunctionCall: return connectCall(user);
  default: break;
  }
  for (std::uint32_t i = 0; i < user->operandCount(); ++i) noteUse({user, i});
}

void HandleFlow::connectCall(Instruction* call) {
  const Function& callee = *call->operand(0)->asFunction();
  if (isCarrier(call)) unite(call, cellOf(&callee));
  for (std::uint32_t i = 0; i < callee.parameters().size(); ++i) {
    const Instruction* parameter = callee.parameters()[i];
    isCarrier(parameter) ? flowInto({call, i + 1}, cellOf(parameter)) : noteUse({call, i + 1});
  }
}

HandleFlow::Cell HandleFlow::cellOf(const Instruction* carrier) {
  isComplete_ &= isCarrier(carrier);
  return firstCells_.get(carrier);
}

void HandleFlow::flowInto(Edge edge, Cell first) {
  Instruction* value = edge.user->operand(edge.operand);
  if (!containsHandle(module_, *value->type())) return;
  // A place may only be passed on as an argument or by a copy of its address.
  if (isPlace(module_, *value) && !edge.user->is(Op::FunctionCall, Op::CopyObject)) isComplete_ = false;
  if (isCarrier(value)) return unite(value, first);
  inflows_.push_back(edge);
  if (value->is(Op::Undef)) return;
  isComplete_ = isComplete_ && first < leaders_.size() && addOrigin(value);
  if (isComplete_) entries_.emplace_back(first, originOf(value));
}

void HandleFlow::unite(const Instruction* part, Cell first) {
  const std::uint32_t count = cellCount(heldType(module_, *part));
  isComplete_ &= first + count <= leaders_.size();
  for (std::uint32_t i = 0; isComplete_ && i < count; ++i)
    leaders_[leaderOf(firstCells_.get(part) + i)] = leaderOf(first + i);
}

void HandleFlow::noteUse(Edge edge) {
  const Operand& operand = edge.user->operands()[edge.operand];
  if (operand.isLiteral() || !isCarrier(operand.value())) return;
  const Instruction& carrier = *operand.value();
  isComplete_ &= !carrier.is(Op::Function) && isHandle(module_, *heldType(module_, carrier)) &&
                 (!isPlace(module_, carrier) || edge.user->is(Op::ImageTexelPointer));
  uses_.push_back(edge);
}

bool HandleFlow::addOrigin(Instruction* handle) {
  if (originNumbers_.contains(handle)) return true;
  Instruction* source = handle;
  bool varies = false;
  for (; source->is(Op::CopyObject); source = source->operand(0))
    varies |= source->hasDecoration(Decoration::NonUniform);
  const bool isLoaded = source->is(Op::Load);
  Instruction* pointer = isLoaded ? source->operand(0) : source;
  if (!isHandle(module_, *handle->type()) || !pointer->type()->isPointer()) return false;
  const PointerPath path(pointer);
  if (!path.isExact() || !path.root()->is(Op::Variable, Op::FunctionParameter) || isCarrier(path.root())) return false;
  if (isLoaded && path.storageClass() != StorageClass::UniformConstant) return false;
  varies |= isLoaded || source->isAccessChain() ? isNonUniform(*source) : false;

  auto number = static_cast<std::uint32_t>(origins_.size());
  if (std::ranges::all_of(path.indices(), &Instruction::isGlobal)) {
    std::vector<std::uint64_t> key{isLoaded, path.root()->index()};
    for (const Instruction* index : path.indices()) key.push_back(index->index());
    number = constantOrigins_.try_emplace(std::move(key), number).first->second;
  }
  if (number == origins_.size()) origins_.push_back({handle, path, isLoaded, varies});
  originNumbers_[handle] = number;
  return true;
}

void HandleFlow::collectOrigins() {
  if (!isComplete_) return;
  for (const auto& [cell, origin] : entries_) originsByCell_[leaderOf(cell)].push_back(origin);
  for (auto& [cell, origins] : originsByCell_) {
    std::ranges::sort(origins);
    origins.erase(std::unique(origins.begin(), origins.end()), origins.end());
  }
  // A local or a parameter can only be named in its own function.
  for (const Edge& use : uses_) {
    const Function& function = *use.user->block()->function();
    for (const std::uint64_t origin : originsAt(use)) {
      Instruction* root = origins_[origin].path.root();
      isComplete_ &=
          root->isGlobal() || root->block() == function.entry() || std::ranges::count(function.parameters(), root) != 0;
    }
  }
}

HandleFlow::Cell HandleFlow::leaderOf(Cell cell) const {
  while (leaders_[cell] != cell) cell = leaders_[cell] = leaders_[leaders_[cell]];
  return cell;
}

}  // namespace spvopt::hlsl
