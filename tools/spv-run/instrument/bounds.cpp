#include "spv-run/instrument/bounds.hpp"

#include <utility>

namespace spvrun {
namespace {

// The words of a report. The count takes two.
constexpr uint32_t kSiteWord = 0;
constexpr uint32_t kIndexWord = 1;
constexpr uint32_t kCountWord = 2;

/// What is known of a pointer. The values are computed where the pointer is, so they reach all its uses.
struct Provenance {
  std::string name;
  Instruction* site = nullptr;       ///< Zero if the pointer is within bounds; null if that is certain.
  Instruction* storeSite = nullptr;  ///< The same for a store, which some bad indices only discard.
  Instruction* index = nullptr;      ///< The index that is at fault.
  Instruction* length = nullptr;     ///< For a pointer to the runtime array of a block.
};

class BoundsChecker {
 public:
  BoundsChecker(const Shader& shader, StoresPastEnd stores, std::vector<std::string>& sites)
      : shader_(shader),
        module_(shader.module()),
        stores_(stores),
        sites_(sites),
        word_(u32Type(module_)),
        zero_(u32Constant(module_, 0)) {}

  Violations run() {
    violations_ = {addCounter(shader_), addCounter(shader_), addCounter(shader_)};
    forEachInstructionWithPhisLast(shader_, [&](Instruction* instruction) {
      if (instruction->isAccessChain() || instruction->is(Op::PtrAccessChain)) {
        checkChain(instruction);
      } else if (instruction->is(Op::CopyObject) && instruction->type()->isPointer()) {
        pointers_[instruction] = provenanceOf(instruction->operand(0));
      } else if (instruction->is(Op::Phi)) {
        for (size_t i = 0; i < instruction->operandCount(); i += 2)
          recordUse(instruction->operand(i), instruction->blockOperand(i + 1)->terminator());
      } else {
        for (const Instruction* operand : instruction->values()) recordUse(operand, instruction);
      }
    });
    return violations_;
  }

 private:
  Provenance provenanceOf(const Instruction* pointer) const {
    if (const auto found = pointers_.find(pointer); found != pointers_.end()) return found->second;
    if (const auto binding = bindingOf(pointer)) return {"binding " + binding->text()};
    return {pointer->name().empty() ? "%" + std::to_string(pointer->inputId()) : "'" + pointer->name() + "'"};
  }

  void checkChain(Instruction* chain) {
    Builder builder(chain);
    Provenance pointer = provenanceOf(chain->operand(0));
    Type* type = chain->operand(0)->type()->pointee();
    // The first index of an OpPtrAccessChain steps through memory of unknown length.
    for (size_t i = chain->is(Op::PtrAccessChain) ? 2 : 1; i < chain->operandCount(); ++i) {
      if (!type->isStruct()) {
        checkIndex(builder, chain, i, type, pointer);
        type = type->member();
        continue;
      }
      const auto member = static_cast<uint32_t>(constantIndex(chain->operand(i)).value_or(0));
      type = type->member(member);
      if (type->isRuntimeArray() && chain->type()->storageClass() != StorageClass::PhysicalStorageBuffer &&
          !chain->is(Op::PtrAccessChain)) {
        Instruction* block = builder.accessChain(chain->operand(0), chain->operands(1).first(i - 1));
        pointer.length = builder.emit(Op::ArrayLength, word_, {block, Literal(member)});
      }
    }
    pointers_[chain] = std::move(pointer);
  }

  void checkIndex(Builder& builder, Instruction* chain, size_t position, const Type* type, Provenance& pointer) {
    Instruction* index = chain->operand(position);
    const bool isDescriptorArray = position == 1 && bindingOf(chain->operand(0));
    const uint32_t count = type->isRuntimeArray() && isDescriptorArray ? kRuntimeDescriptors : shader_.lengthOf(type);
    Instruction* length = count > 0 ? u32Constant(module_, count) : std::exchange(pointer.length, nullptr);
    if (length == nullptr || constantIndex(index).value_or(count) < count) return;

    // Indices are signed, so an unsigned comparison also catches the negative ones.
    const uint32_t width = index->type()->width();
    Instruction* low = indexAsWord(builder, index);
    Instruction* isBad = width == 64
                             ? builder.compare(Op::UGreaterThanEqual, index,
                                               builder.emit(Op::UConvert, intType(module_, 64, false), {length}))
                             : builder.compare(Op::UGreaterThanEqual, low, length);
    sites_.push_back((count > 0 ? std::to_string(count) + " elements" : "the runtime array") + " in " + pointer.name);
    const auto noteIn = [&](Instruction*& site) {
      site = builder.select(isBad, u32Constant(module_, sites_.size()), site != nullptr ? site : zero_);
    };
    noteIn(pointer.site);
    if (count > 0 || stores_ == StoresPastEnd::AreViolations) {
      noteIn(pointer.storeSite);
      Instruction* safe = builder.select(isBad, nullConstant(module_, index->type()), index);
      if (index->hasDecoration(Decoration::NonUniform)) module_.decorate(safe, Decoration::NonUniform);
      chain->setOperand(position, safe);
    }
    pointer.index = pointer.index != nullptr ? builder.select(isBad, low, pointer.index) : low;
  }

  void recordUse(const Instruction* value, Instruction* position) {
    const auto found = pointers_.find(value);
    if (found == pointers_.end()) return;
    const bool isStore = position->is(Op::Store, Op::CopyMemory) && position->operand(0) == value;
    Instruction* site = isStore ? found->second.storeSite : found->second.site;
    if (site == nullptr) return;
    Builder builder(position);
    Instruction* isBad = builder.compare(Op::INotEqual, site, zero_);
    const auto update = [&](Instruction* variable, Instruction* ifBad) {
      builder.store(variable, builder.select(isBad, ifBad, builder.load(variable)));
    };
    update(violations_.count, builder.binary(Op::IAdd, builder.load(violations_.count), u32Constant(module_, 1)));
    update(violations_.site, site);
    update(violations_.index, found->second.index);
  }

  const Shader& shader_;
  Module& module_;
  StoresPastEnd stores_;
  std::vector<std::string>& sites_;
  Type* word_;
  Instruction* zero_;
  Violations violations_{};
  std::unordered_map<const Instruction*, Provenance> pointers_;
};

}  // namespace

Violations checkBounds(const Shader& shader, StoresPastEnd stores, std::vector<std::string>& sites) {
  return BoundsChecker(shader, stores, sites).run();
}

void reportViolations(Report& report, const Violations& violations) {
  Builder& builder = report.builder();
  Instruction* zero = u32Constant(builder.module(), 0);
  report.addToTotal(kCountWord, violations.count);
  // The first invocation with a violation claims the site word, and it alone adds its index. The others add zero.
  Instruction* isFirst = builder.compare(Op::IEqual, report.claim(kSiteWord, builder.load(violations.site)), zero);
  report.update(Op::AtomicIAdd, kIndexWord, builder.select(isFirst, builder.load(violations.index), zero));
}

uint64_t countViolations(const Bytes& report) { return reportedTotal(report, kCountWord); }

std::string describeViolation(const Bytes& report, const std::vector<std::string>& sites) {
  if (countViolations(report) == 0) return "";
  return "index " + formatScalar(kI32, reportedWord(report, kIndexWord)) + " is outside " +
         sites.at(reportedWord(report, kSiteWord) - 1);
}

}  // namespace spvrun
