#include "analysis/aliasing.hpp"

#include <algorithm>
#include <map>

#include "ir/constants.hpp"

namespace spvopt {
namespace {

bool isLocal(const Instruction& root) { return root.isVariable() && !root.isGlobal(); }
bool isAnyArray(const Type& type) { return type.isArray() || type.isRuntimeArray(); }

/// The type of a variable without the arrays of descriptors around it; null if it is untyped.
const Type* blockType(const Instruction& variable) {
  if (!variable.type()->isPointer()) return nullptr;
  const Type* type = variable.type()->pointee();
  while (isAnyArray(*type)) type = type->member();
  return type;
}

bool isWhollyDecorated(const Instruction& root, Decoration decoration) {
  if (root.hasDecoration(decoration)) return true;
  const Type* block = blockType(root);
  return block && block->isStruct() && block->memberCount() > 0 &&
         block->countMembersWith(decoration) == block->memberCount();
}

/// The set and the binding, as one number.
std::optional<std::uint64_t> bindingKey(const Instruction& variable) {
  const std::optional<std::uint32_t> binding = variable.decorationValue(Decoration::Binding);
  if (!binding) return std::nullopt;
  return std::uint64_t{variable.decorationValue(Decoration::DescriptorSet).value_or(0)} << 32 | *binding;
}

bool shareBinding(const Instruction& a, const Instruction& b) {
  return bindingKey(a) && bindingKey(a) == bindingKey(b);
}

bool isDeclaredAliased(const Instruction& variable) {
  const Type* block = blockType(variable);
  return variable.hasDecoration(Decoration::Aliased) || (block && block->countMembersWith(Decoration::Aliased) > 0);
}

bool isWritableBuffer(const Instruction& global) {
  return global.isVariable() && isBufferClass(global.type()->storageClass()) && !isUniformBuffer(global) &&
         !isWhollyDecorated(global, Decoration::NonWritable);
}

bool mayClassesOverlap(StorageClass a, StorageClass b) {
  return a == b || a == StorageClass::Generic || b == StorageClass::Generic || (isBufferClass(a) && isBufferClass(b));
}

}  // namespace

/// Found once for a module. Buffers that were erased since then are still listed, so each question skips them.
struct WritableBuffers {
  explicit WritableBuffers(const Module& module) {
    for (const Instruction* global : module.globals()) {
      if (!isWritableBuffer(*global)) continue;
      if (isDeclaredAliased(*global) && !isWhollyDecorated(*global, Decoration::Restrict)) aliased.push_back(global);
      if (const std::optional<std::uint64_t> key = bindingKey(*global)) byBinding.emplace(*key, global);
    }
  }

  std::vector<const Instruction*> aliased;
  std::multimap<std::uint64_t, const Instruction*> byBinding;
};

bool isBufferClass(StorageClass storage) {
  switch (storage) {
  case StorageClass::Uniform:
  case StorageClass::StorageBuffer:
  case StorageClass::PhysicalStorageBuffer:
  case StorageClass::CrossWorkgroup:
  case StorageClass::AtomicCounter:
  case StorageClass::Image: return true;
  default: return false;
  }
}

bool isDescriptorArray(const Instruction& root) {
  return root.is(Op::Variable) && isBufferClass(root.type()->storageClass()) && isAnyArray(*root.type()->pointee());
}

bool isWorkgroupBlock(const Instruction& variable) {
  if (!variable.isVariable() || variable.type()->storageClass() != StorageClass::Workgroup) return false;
  const Type* type = blockType(variable);
  return !type || type->hasDecoration(Decoration::Block);
}

bool isUniformBuffer(const Instruction& variable) {
  if (!variable.isVariable() || variable.type()->storageClass() != StorageClass::Uniform) return false;
  const Type* block = blockType(variable);
  return block && !block->hasDecoration(Decoration::BufferBlock);
}

bool ownsItsOutputs(const Function& function) {
  return function.isEntryPointOnlyFor({ExecutionModel::Vertex, ExecutionModel::TessellationEvaluation,
                                       ExecutionModel::Geometry, ExecutionModel::Fragment});
}

bool hasMemoryDecoration(const PointerPath& path, Decoration decoration) {
  if (isWhollyDecorated(*path.root(), decoration)) return true;
  if (!path.root()->type()->isPointer()) return false;
  const Type* type = path.root()->type()->pointee();
  for (const Instruction* index : path.indices()) {
    const auto member = static_cast<std::uint32_t>(type->isStruct() ? constantIndex(index).value_or(0) : 0);
    if (type->isStruct() && type->findMemberDecoration(member, decoration)) return true;
    type = type->member(member);
  }
  return false;
}

Alias Aliasing::alias(const PointerPath& a, const PointerPath& b) const {
  if (a.root() != b.root()) return mayShareMemory(a.root(), b.root()) ? Alias::May : Alias::No;
  const std::size_t common = std::min(a.indices().size(), b.indices().size());
  for (std::size_t i = 0; i < common; ++i) {
    if (!areDifferentConstants(a.indices()[i], b.indices()[i])) continue;
    // Two elements of an array of descriptors may be one buffer, even at different offsets.
    return isDescriptorArray(*a.root()) && isAliased(*a.root()) ? Alias::May : Alias::No;
  }
  return a.contains(b) && b.contains(a) ? Alias::Must : Alias::May;
}

bool Aliasing::mayShareMemory(const Instruction* rootA, const Instruction* rootB) const {
  if (rootA == rootB) return true;
  if (!mayClassesOverlap(rootA->type()->storageClass(), rootB->type()->storageClass())) return false;
  if (rootA->isVariable() && rootB->isVariable()) return mayVariablesAlias(*rootA, *rootB);
  if (rootB->isVariable()) std::swap(rootA, rootB);
  if (isLocal(*rootA)) return !rootB->is(Op::FunctionParameter) && escapes(rootA);
  if (rootA->isVariable() && rootB->is(Op::ImageTexelPointer)) return isAliased(*rootA);
  return true;
}

bool Aliasing::mayVariablesAlias(const Instruction& a, const Instruction& b) const {
  switch (a.type()->storageClass()) {
  case StorageClass::Function:
  case StorageClass::Private:
  case StorageClass::Input:
  case StorageClass::Output: return false;
  case StorageClass::Workgroup: return isWorkgroupBlock(a) && isWorkgroupBlock(b);
  default: break;
  }
  if (!isBufferClass(a.type()->storageClass()) || shareBinding(a, b)) return true;
  if (isWhollyDecorated(a, Decoration::Restrict) || isWhollyDecorated(b, Decoration::Restrict)) return false;
  return isAliased(a) || isAliased(b);
}

bool Aliasing::isAliased(const Instruction& variable) const {
  if (assumeAliasing_ || !function_.module().isStructured()) return !isWhollyDecorated(variable, Decoration::Restrict);
  return isDeclaredAliased(variable);
}

bool Aliasing::isReadOnly(const PointerPath& path) const {
  switch (path.storageClass()) {
  case StorageClass::Input:
  case StorageClass::UniformConstant:
  case StorageClass::PushConstant:
  case StorageClass::ShaderRecordBufferKHR: return true;
  case StorageClass::Uniform:
  case StorageClass::StorageBuffer:
    return path.isInVariable() &&
           (isUniformBuffer(*path.root()) || hasMemoryDecoration(path, Decoration::NonWritable)) &&
           !mayBeWrittenUnderAnotherName(*path.root());
  default: return false;
  }
}

bool Aliasing::mayBeWrittenUnderAnotherName(const Instruction& buffer) const {
  const Module& module = function_.module();
  if (isAliased(buffer) || module.hasCapability(Capability::PhysicalStorageBufferAddresses)) return true;
  std::shared_ptr<const WritableBuffers>& writable = module.writableBuffersCache();
  if (!writable) writable = std::make_shared<const WritableBuffers>(module);
  const auto isOther = [&](const Instruction* other) { return other != &buffer && !other->isErased(); };
  if (std::ranges::any_of(writable->aliased, isOther) && !isWhollyDecorated(buffer, Decoration::Restrict)) return true;
  const std::optional<std::uint64_t> key = bindingKey(buffer);
  if (!key) return false;
  const auto [first, last] = writable->byBinding.equal_range(*key);
  return std::any_of(first, last, [&](const auto& entry) { return isOther(entry.second); });
}

bool Aliasing::escapes(const Instruction* variable) const {
  if (!isLocal(*variable)) return true;
  if (!uses_) uses_.emplace(function_);
  return (*uses_)[variable].escapes;
}

bool Aliasing::reaches(Reach reach, const PointerPath& path) const {
  switch (reach) {
  case Reach::Nothing: return false;
  case Reach::Images: return isBufferClass(path.storageClass()) && (!path.isInVariable() || isAliased(*path.root()));
  case Reach::Shared: return !isInvocationPrivate(path.storageClass());
  case Reach::Everything: break;
  }
  return escapes(path.root());
}

bool Aliasing::touches(Instruction* pointer, bool isUnbounded, const PointerPath& path) const {
  if (!pointer) return false;
  return isUnbounded ? mayShareMemory(rootOf(pointer), path.root()) : mayAlias(PointerPath(pointer), path);
}

bool Aliasing::mayRead(const Instruction& instruction, const PointerPath& path) const {
  const MemoryEffect effect = memoryEffectOf(instruction);
  return touches(effect.read, effect.isUnbounded, path) || reaches(effect.reads, path);
}

bool Aliasing::mayWrite(const Instruction& instruction, const PointerPath& path) const {
  const MemoryEffect effect = memoryEffectOf(instruction);
  return (touches(effect.written, effect.isUnbounded, path) || reaches(effect.writes, path)) && !isReadOnly(path);
}

}  // namespace spvopt
