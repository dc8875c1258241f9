#include "edit/promotion/promotion.hpp"

#include <algorithm>
#include <new>

#include "edit/interface.hpp"
#include "edit/logical_copy.hpp"
#include "edit/pass_error.hpp"
#include "edit/promotion/callback_builder.hpp"

namespace spvopt {
namespace {

const promotion::Options& defaultOptions() {
  static const promotion::Options options;
  return options;
}

std::optional<promotion::Binding> bindingOf(const Instruction& source) {
  const std::optional<std::uint32_t> binding = source.decorationValue(Decoration::Binding);
  if (!binding) return std::nullopt;
  return promotion::Binding{source.decorationValue(Decoration::DescriptorSet).value_or(0), *binding};
}

/// Reports an exception from the user's callback as the user's error, and not as ours. std::bad_alloc passes through.
template <class Callback, class... Arguments>
auto call(const Callback& callback, Arguments&&... arguments) {
  try {
    return callback(std::forward<Arguments>(arguments)...);
  } catch (const PassError&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw PassError(std::string("a promotion callback threw: ") + error.what());
  }
}

bool suits(StorageClass storageClass, promotion::Storage wanted) {
  if (wanted == promotion::Storage::Workgroup) return storageClass == StorageClass::Workgroup;
  return storageClass == StorageClass::Function || storageClass == StorageClass::Private;
}

}  // namespace

std::string memoryName(const Instruction& source) {
  const std::string name = source.name();
  return name.empty() && source.type()->isPointer() ? source.type()->pointee()->name() : name;
}

PromotionEngine::PromotionEngine(Module& module, const promotion::Options* options)
    : options_(options ? *options : defaultOptions()), globals_(module.globals()) {
  if (!options_.allocate || !options_.copyIn || !options_.copyOut || !options_.release) {
    throw PassError("a promotion callback is empty");
  }
}

bool PromotionEngine::isChosen(const Instruction& source) const {
  return !hasChoice() || std::ranges::count(options_.bindings, bindingOf(source)) > 0;
}

bool PromotionEngine::hasDefaultCopyIn() const {
  const auto* function = options_.copyIn.target<decltype(&promotion::defaultCopyIn)>();
  return function && *function == promotion::defaultCopyIn;
}

void PromotionEngine::eraseGlobalsSince(std::uint32_t index) {
  while (!globals_.empty() && (*globals_)->index() < firstStaged_) ++globals_;
  for (Instruction* global : globals_) {
    if (global->index() >= index) global->erase();
  }
}

Promotion::Promotion(PromotionEngine& engine, Function& function, const PromotedRegion& region)
    : engine_(engine),
      function_(function),
      firstIndex_(function.module().indexBound()),
      region_{.name = memoryName(*region.source),
              .binding = bindingOf(*region.source),
              .storage = region.storage,
              .elementType = toHandle(withoutLayout(function.module(), region.elementType)),
              .shape = region.shape,
              .elementCount = region.elementCount,
              .spare = toHandle(region.spare)} {
  if (engine.openCount_++ == 0) engine.firstStaged_ = firstIndex_;
}

Promotion::~Promotion() {
  --engine_.openCount_;
  if (isCommitted_) return;
  for (Instruction* variable : variables_) {
    if (variable->index() >= firstIndex_) variable->erase();
  }
  engine_.eraseGlobalsSince(firstIndex_);
}

bool Promotion::allocate() {
  Fragment& fragment = fragments_.emplace_back(function_.module(), std::span<Type* const>());
  CallbackBuilder builder(function_, fragment, variables_);
  const promotion::Value storage = call(engine_.options_.allocate, builder, region_);
  if (!storage) return false;
  allocation_ = &fragment;
  storage_ = builder.checked(storage);
  checkStorage();
  return true;
}

void Promotion::checkStorage() const {
  const auto refuse = [&](const std::string& problem) {
    throw PassError("the storage allocated for " + (region_.name.empty() ? "a region" : "'" + region_.name + "'") +
                    " " + problem);
  };
  if (!storage_->is(Op::Variable)) refuse("is no variable");
  if (!suits(storage_->type()->storageClass(), region_.storage)) refuse("is of the wrong storage class");
  const Type* type = storage_->type()->pointee();
  const Type* element = fromHandle(region_.elementType)->asType();
  const bool isOneElement = matchLogically(type, element);
  if (!isOneElement && !(type->isArray() && matchLogically(type->member(), element))) {
    refuse("has the wrong type: it must be an array of the region's element type");
  }
  const std::uint32_t length = isOneElement ? 1 : type->memberCount();
  if (length < region_.elementCount) {
    refuse("is too small: it holds " + std::to_string(length) + " of " + std::to_string(region_.elementCount) +
           " elements");
  }
}

const Fragment* Promotion::stageCopy(const promotion::Options::Step& callback, const CopyPlan& plan) {
  Fragment& fragment = fragments_.emplace_back(function_.module(), plan.inputTypes);
  CallbackBuilder builder(function_, fragment, variables_,
                          CallbackBuilder::Copy{&plan, storage_, fromHandle(region_.elementType)->asType()});
  return call(callback, builder, region_, toHandle(storage_)) ? &fragment : nullptr;
}

bool Promotion::release() {
  Fragment& fragment = fragments_.emplace_back(function_.module(), std::span<Type* const>());
  CallbackBuilder builder(function_, fragment, variables_);
  release_ = &fragment;
  return call(engine_.options_.release, builder, region_, toHandle(storage_));
}

void Promotion::commit() {
  isCommitted_ = true;
  for (Instruction* variable : variables_) {
    if (variable->isGlobal()) listInInterfaces(function_, variable);
  }
}

void Promotion::redirect(Instruction* access, Instruction* slot, Operands path, Operands memoryOperands) const {
  Builder builder(access);
  Instruction* element = storageSlot(builder, storage_, fromHandle(region_.elementType)->asType(), slot);
  redirectAccess(access, builder.accessChain(element, path), memoryOperands);
}

}  // namespace spvopt
