// Flattens the variables of descriptors that Vulkan cannot bind: it takes one descriptor or one array of them.
//
// An array of arrays becomes one array in row-major order. The members of a struct become variables, at the bindings
// that DXC sets aside for them: one for each descriptor, counted from the struct's own.
//
//   Texture2D grid[2][3];                              Texture2D grid[6];
//   struct { Texture2D t; SamplerState s; } m;   =>    Texture2D m.t; SamplerState m.s;
//   grid[i][j].Sample(m.s, uv);                        grid[3 * i + j].Sample(m.s, uv);

#include <algorithm>
#include <map>
#include <set>

#include "analysis/all_instructions.hpp"
#include "analysis/handles.hpp"
#include "analysis/pointer_path.hpp"
#include "edit/interface.hpp"
#include "ir/constants.hpp"
#include "ir/side_table.hpp"
#include "ir/types.hpp"
#include "passes/hlsl/descriptor_loads.hpp"
#include "passes/hlsl/select_tree.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

using Indices = std::span<Instruction* const>;

/// The arrays around a type, from the outside in. A run-time array has the length 0.
struct ArrayNest {
  explicit ArrayNest(Type* type) : element(type) {
    for (; element->isArray() || element->isRuntimeArray(); element = element->member()) {
      hasKnownLengths &= element->memberCount() > 0 || (lengths.empty() && element->isRuntimeArray());
      lengths.push_back(element->memberCount());
    }
  }

  /// Whether the nest holds structs of handles, and so gives more than one variable.
  bool needsSplitting() const { return element->isStruct() && element->containsOpaque(); }

  Type* element;
  std::vector<std::uint32_t> lengths;
  bool hasKnownLengths = true;
};

/// A part of a nested variable that becomes a variable.
struct Leaf {
  Type* type;
  std::string name;
  Instruction* variable = nullptr;
};

struct Nested {
  Instruction* variable;
  /// The keys are the offsets of the leaves' bindings.
  std::map<std::uint32_t, Leaf> leaves;
  /// The instructions other than access chains that use a pointer into the variable, and the operand's position.
  std::vector<std::pair<Instruction*, std::uint32_t>> uses;
  std::vector<Instruction*> chains;
};

/// Returns false for a variable with data among its descriptors, or with too many of them.
bool findLeaves(const Module& module, Nested& nested) {
  Type* whole = nested.variable->type()->pointee();
  const bool isSplit = ArrayNest(whole).needsSplitting();
  if (isSplit && (whole->hasUnknownSize() || whole->scalarCount() > hlsl::kMaxSpelledDescriptors)) return false;
  std::vector<std::pair<std::uint32_t, Leaf>> pending{{0, {whole, nested.variable->name()}}};
  while (!pending.empty()) {
    auto [offset, part] = std::move(pending.back());
    pending.pop_back();
    const ArrayNest nest(part.type);
    if (!nest.needsSplitting()) {
      if (!nest.hasKnownLengths || (isSplit && !isHandle(module, *nest.element))) return false;
      nested.leaves.emplace(offset, std::move(part));
      continue;
    }
    for (std::uint32_t i = 0; i < part.type->memberCount(); ++i) {
      const std::string member = part.type->isStruct() ? part.type->memberName(i) : "";
      const std::string suffix = member.empty() ? "[" + std::to_string(i) + "]" : "." + member;
      pending.push_back({offset, {part.type->member(i), part.name.empty() ? "" : part.name + suffix}});
      offset += part.type->member(i)->scalarCount();
    }
  }
  return true;
}

/// Whether a pointer leads all the way to one descriptor, or into it.
bool reachesDescriptor(const PointerPath& path) {
  Type* type = path.root()->type()->pointee();
  for (Instruction* index : path.indices()) {
    if (type->isStruct() && !type->containsOpaque()) break;
    type = typeAt(type, {&index, 1});
  }
  return path.isExact() && !type->isArray() && !type->isRuntimeArray() && !(type->isStruct() && type->containsOpaque());
}

class DescriptorFlattening {
 public:
  DescriptorFlattening(Module& module, std::vector<Nested> variables)
      : module_(module), variables_(std::move(variables)) {}

  bool run() {
    bool changed = hlsl::splitDescriptorLoads(module_);
    findUses();
    for (const Instruction* global : module_.globals()) {
      if (global->hasDecoration(Decoration::Binding)) takenBindings_.insert(bindingOf(*global));
    }
    for (Nested& nested : variables_) {
      if (!canFlatten(nested)) continue;
      flatten(nested);
      changed = true;
    }
    return changed;
  }

 private:
  using Binding = std::pair<std::uint32_t, std::uint32_t>;

  static Binding bindingOf(const Instruction& variable, std::uint32_t offset = 0) {
    return {variable.decorationValue(Decoration::DescriptorSet).value_or(0),
            variable.decorationValue(Decoration::Binding).value_or(0) + offset};
  }

  void findUses() {
    InstructionMap<Nested*> owners(module_);
    for (Nested& nested : variables_) owners[nested.variable] = &nested;
    for (const Function* function : module_.functions()) {
      forEachInstruction(*function, [&](Instruction* user) {
        for (std::uint32_t i = 0; i < user->operandCount(); ++i) {
          if (user->operands()[i].isLiteral()) continue;
          Nested* nested = owners.get(rootOf(user->operand(i)));
          if (nested && derivesPointer(*user)) nested->chains.push_back(user);
          if (nested && !derivesPointer(*user)) nested->uses.emplace_back(user, i);
        }
      });
    }
  }

  bool canFlatten(const Nested& nested) const {
    const auto isFree = [&](const auto& leaf) {
      return leaf.first == 0 || !takenBindings_.contains(bindingOf(*nested.variable, leaf.first));
    };
    const auto isFollowed = [](const auto& use) {
      return !use.first->is(Op::Phi) && reachesDescriptor(PointerPath(use.first->operand(use.second)));
    };
    return std::ranges::all_of(nested.leaves, isFree) && std::ranges::all_of(nested.uses, isFollowed);
  }

  void flatten(Nested& nested) {
    for (auto& [offset, leaf] : nested.leaves) declare(leaf, *nested.variable, offset);
    for (const auto& [user, operand] : nested.uses) {
      const PointerPath path(user->operand(operand));
      Builder builder(user);
      isNonUniform_ = false;
      for (const Instruction* step = path.pointer(); step != path.root(); step = step->operand(0))
        isNonUniform_ |= step->hasDecoration(Decoration::NonUniform);
      user->setOperand(operand, pointerTo(builder, nested, nested.variable->type()->pointee(), 0, path.indices()));
    }
    for (Instruction* chain : nested.chains) chain->erase();
    for (Instruction* entryPoint : module_.entryPoints()) {
      if (std::ranges::count(entryPoint->operands(), Operand(nested.variable)) == 0) continue;
      for (const auto& [offset, leaf] : nested.leaves) {
        if (offset != 0) module_.appendOperands(entryPoint, {leaf.variable});
      }
    }
    nested.variable->replaceWith(nested.leaves.at(0).variable);
  }

  void declare(Leaf& leaf, const Instruction& original, std::uint32_t offset) {
    const ArrayNest nest(leaf.type);
    Type* type = leaf.type;
    if (nest.lengths.size() > 1) {
      std::uint32_t length = 1;
      for (const std::uint32_t factor : nest.lengths) length *= factor;
      type = length > 0 ? arrayType(module_, nest.element, length)
                        : module_.intern(Op::TypeRuntimeArray, nullptr, {nest.element})->asType();
    }
    leaf.variable = module_.add(Section::Globals, module_.clone(original));
    leaf.variable->setType(pointerType(module_, original.type()->storageClass(), type));
    module_.removeAnnotations(leaf.variable, [](const Annotation& annotation) {
      return annotation.isName() || annotation.decoration() == Decoration::Binding;
    });
    const Binding binding = bindingOf(original, offset);
    takenBindings_.insert(binding);
    module_.decorate(leaf.variable, Decoration::Binding, {Literal(binding.second)});
    if (!leaf.name.empty()) module_.setName(leaf.variable, leaf.name);
  }

  /// `indices` lead on from the part of `nested` that has `type` and whose first binding is at `offset`.
  Instruction* pointerTo(Builder& builder, const Nested& nested, Type* type, std::uint32_t offset, Indices indices) {
    const ArrayNest nest(type);
    if (!nest.needsSplitting()) return pointerInLeaf(builder, nested.leaves.at(offset).variable, nest, indices);
    return hlsl::selectByIndex(builder, indices[0], type->memberCount(), [&](std::size_t member) {
      std::uint32_t inner = offset;
      for (std::uint32_t i = 0; i < member; ++i) inner += type->member(i)->scalarCount();
      return pointerTo(builder, nested, type->member(static_cast<std::uint32_t>(member)), inner, indices.subspan(1));
    });
  }

  Instruction* pointerInLeaf(Builder& builder, Instruction* variable, const ArrayNest& nest, Indices indices) {
    if (nest.lengths.empty()) return variable;
    Instruction* flat = hlsl::toU32(builder, indices[0]);
    for (std::size_t i = 1; i < nest.lengths.size(); ++i) {
      Instruction* row = builder.binary(Op::IMul, flat, u32Constant(module_, nest.lengths[i]));
      flat = builder.binary(Op::IAdd, row, hlsl::toU32(builder, indices[i]));
    }
    std::vector<Operand> operands = operandsOf(indices.subspan(nest.lengths.size() - 1));
    operands[0] = flat;
    Instruction* pointer = builder.accessChain(variable, operands);
    if (isNonUniform_) module_.decorate(pointer, Decoration::NonUniform);
    return pointer;
  }

  Module& module_;
  std::vector<Nested> variables_;
  std::set<Binding> takenBindings_;
  bool isNonUniform_ = false;  // Of the pointer that is being made again.
};

}  // namespace

bool flattenDescriptors(Module& module, PassContext& /*context*/) {
  std::vector<Nested> variables;
  for (Instruction* global : module.globals()) {
    Nested nested{global};
    if (isNestedDescriptor(*global) && findLeaves(module, nested)) variables.push_back(std::move(nested));
  }
  return !variables.empty() && DescriptorFlattening(module, std::move(variables)).run();
}

}  // namespace spvopt
