#pragma once

#include "edit/builder.hpp"
#include "edit/promotion/copy_plan.hpp"
#include "spvopt/promotion.hpp"

namespace spvopt {

inline promotion::Value toHandle(Instruction* value) { return {value}; }
inline Instruction* fromHandle(promotion::Value value) { return static_cast<Instruction*>(value.handle); }

/// Returns a pointer to element `slot` of a region's storage, which is the storage itself if that is not an array.
Instruction* storageSlot(Builder& builder, Instruction* storage, const Type* elementType, Instruction* slot);

/// Implements the public builder. It emits into a Fragment, and checks every argument from the user's callback.
class CallbackBuilder final : public promotion::Builder {
 public:
  using Value = promotion::Value;

  /// The copy that the callback is to emit.
  struct Copy {
    const CopyPlan* plan;
    Instruction* storage;
    Type* elementType;
  };

  /// `function` is where the fragment will be placed. The variables that the callback makes are added to `variables`.
  CallbackBuilder(Function& function, Fragment& fragment, std::vector<Instruction*>& variables,
                  std::optional<Copy> copy = std::nullopt)
      : function_(function), fragment_(fragment), variables_(variables), copy_(copy), position_(fragment.end()) {}

  Value uintType() override;
  Value boolType() override;
  Value arrayType(Value elementType, std::uint32_t length) override;
  Value constant(Value type, std::uint64_t bits) override;
  Value variable(promotion::Storage storage, Value type, std::string_view name) override;
  Value findVariable(std::string_view name) override;
  Value element(Value pointer, Value index) override;
  Value load(Value pointer) override;
  void store(Value pointer, Value value) override;
  Value emit(std::uint32_t opcode, Value type, const std::vector<Value>& operands) override;
  void ifThen(Value condition, const std::function<void()>& body) override;
  void forEachElement(const std::function<void(Value)>& body) override;
  void forEachCopied(const std::function<void(Value, Value)>& body) override;

  /// Throws PassError for a value that this callback cannot use.
  Instruction* checked(Value value);

 private:
  Module& module() const { return function_.module(); }
  spvopt::Builder here() const { return spvopt::Builder(position_); }
  Type* checkedType(Value value);
  Instruction* checkedPointer(Value value);
  Operands memoryOperands(const Instruction* pointer) const;
  void walk(CopyPlan::Elements elements, const std::function<void(Value, Value)>& body);

  Function& function_;
  Fragment& fragment_;
  std::vector<Instruction*>& variables_;
  std::optional<Copy> copy_;
  Instruction* position_;
  /// The pointer into the original memory, while the body of forEachCopied() runs.
  Instruction* original_ = nullptr;
};

}  // namespace spvopt
