// Ahead-of-time specialization: setting, freezing and constant folding of specialization constants.
//
// An engine that knows the values of a large shader's specialization constants sets them as the defaults and freezes
// them. They are then plain constants, and -O removes the code that they turn off.
//
//   OpDecorate %taps SpecId 0                          --set-spec-const-default-value=0:4 --freeze-spec-const
//   %taps = OpSpecConstant %uint 9               =>    %taps = OpConstant %uint 4
//   %size = OpSpecConstantOp %uint IMul %taps %taps    %size = OpConstant %uint 16

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "edit/fold/fold.hpp"
#include "edit/fold/numbers.hpp"
#include "edit/pass_hooks.hpp"
#include "ir/constants.hpp"
#include "passes/passes.hpp"

namespace spvopt {
namespace {

/// Parses an unsigned number in C syntax. As in spirv-opt, an integer with a leading zero is octal.
template <class Number>
std::optional<Number> parseMagnitude(std::string_view text) {
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  if (isHex) text.remove_prefix(2);
  if (text.starts_with('-')) return std::nullopt;
  Number number{};
  const char* end = text.data() + text.size();
  std::from_chars_result result{};
  if constexpr (std::is_integral_v<Number>) {
    result = std::from_chars(text.data(), end, number, isHex ? 16 : text.starts_with('0') ? 8 : 10);
  } else {
    result = std::from_chars(text.data(), end, number, isHex ? std::chars_format::hex : std::chars_format::general);
  }
  return result.ec == std::errc() && result.ptr == end ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> parseInteger(std::string_view digits, bool isNegative, const Type& type) {
  const std::optional<std::uint64_t> magnitude = parseMagnitude<std::uint64_t>(digits);
  // Hexadecimal digits spell the bits, so they may set the sign bit.
  const bool spellsBits = !type.isSigned() || digits.find_first_of("xX") == 1;
  const std::uint64_t signBit = signBitOf(type.width());
  const std::uint64_t most = isNegative ? (type.isSigned() ? signBit : 0) : signBit - 1 + (spellsBits ? signBit : 0);
  if (!magnitude || *magnitude > most) return std::nullopt;
  return isNegative ? 0 - *magnitude : *magnitude;
}

std::optional<std::uint64_t> parseFloat(std::string_view digits, bool isNegative, const Type& type) {
  const std::optional<double> magnitude = parseMagnitude<double>(digits);
  if (!magnitude) return std::nullopt;
  const std::uint64_t bits = fold::encodeFloat(isNegative ? -*magnitude : *magnitude, type.width());
  return std::isfinite(fold::decodeFloat(bits, type.width())) ? std::optional(bits) : std::nullopt;
}

/// Returns nullopt if `text` is not a value of `type`.
std::optional<std::uint64_t> parseBits(std::string_view text, Type* type) {
  if (type->isBool()) {
    if (text == "true" || text == "1") return 1;
    return text == "false" || text == "0" ? std::optional<std::uint64_t>(0) : std::nullopt;
  }
  if (!type->isScalar() || !fold::zerosOf(type)) return std::nullopt;
  const bool isNegative = text.starts_with('-');
  if (isNegative || text.starts_with('+')) text.remove_prefix(1);
  return type->isInt() ? parseInteger(text, isNegative, *type) : parseFloat(text, isNegative, *type);
}

std::string describeType(const Type& type) {
  if (type.isBool()) return "boolean";
  return std::to_string(type.width()) + (!type.isInt()     ? "-bit float"
                                         : type.isSigned() ? "-bit signed integer"
                                                           : "-bit unsigned integer");
}

struct NewDefault {
  std::string_view text;
  bool isUsed = false;
};

/// Parses "id:value id:value" into a map from each SpecId to its new default.
std::map<std::uint32_t, NewDefault> parseDefaults(std::string_view list) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::map<std::uint32_t, NewDefault> defaults;
  for (std::size_t start = list.find_first_not_of(kBlanks); start != list.npos;) {
    const std::string_view pair = list.substr(start, list.find_first_of(kBlanks, start) - start);
    const std::size_t colon = std::min(pair.find(':'), pair.size());
    const std::optional<std::uint32_t> id = parseMagnitude<std::uint32_t>(pair.substr(0, colon));
    if (!id || colon + 1 >= pair.size()) throw PassError("'" + std::string(pair) + "' is not of the form SPECID:VALUE");
    if (!defaults.emplace(*id, NewDefault{pair.substr(colon + 1)}).second) {
      throw PassError("SpecId " + std::to_string(*id) + " is given two values");
    }
    start = list.find_first_not_of(kBlanks, start + pair.size());
  }
  return defaults;
}

void setDefault(Module& module, Instruction* constant, std::uint32_t id, std::string_view text) {
  Type* type = constant->type();
  const std::optional<std::uint64_t> bits = parseBits(text, type);
  if (!bits) {
    throw PassError("SpecId " + std::to_string(id) + " is a " + describeType(*type) + ", and cannot be set to '" +
                    std::string(text) + "'");
  }
  if (type->isBool()) return module.rewrite(constant, *bits != 0 ? Op::SpecConstantTrue : Op::SpecConstantFalse, {});
  // A narrow signed literal fills its word with the sign.
  const std::uint64_t literal = type->isSigned() ? asSigned(*bits, type->width()) : *bits;
  for (std::uint32_t i = 0; i < std::min(constant->operandCount(), 2U); ++i) {
    constant->setOperand(i, Literal(static_cast<std::uint32_t>(literal >> (32 * i))));
  }
}

/// Returns the opcode of the plain constant that takes the same operands as the specialization constant `op`.
Op frozenOp(Op op) {
  switch (op) {
  case Op::SpecConstant: return Op::Constant;
  case Op::SpecConstantTrue: return Op::ConstantTrue;
  case Op::SpecConstantFalse: return Op::ConstantFalse;
  case Op::SpecConstantComposite: return Op::ConstantComposite;
  case Op::SpecConstantCompositeReplicateEXT: return Op::ConstantCompositeReplicateEXT;
  default: return op;
  }
}

bool hasOnlyKnownOperands(const Instruction& constant) {
  for (const Instruction* value : constant.values()) {
    if (!isConstant(value) && !value->is(Op::Undef)) return false;
  }
  return true;
}

/// Folds a constant that derives from others. It does so in place, to keep decorations such as BuiltIn WorkgroupSize.
bool foldDerived(Module& module, Folder& folder, Instruction* constant) {
  if (constant->is(Op::SpecConstantComposite, Op::SpecConstantCompositeReplicateEXT)) {
    if (!hasOnlyKnownOperands(*constant)) return false;
    module.rewrite(constant, frozenOp(constant->op()), constant->operands());
    return true;
  }
  if (!constant->is(Op::SpecConstantOp)) return false;
  const auto op = static_cast<Op>(constant->literal(0));
  const Instruction* value = folder.evaluate(op, constant->type(), constant->operands(1), constant);
  // The result may be OpUndef, which is not allowed everywhere that a constant is.
  if (value == nullptr || !isConstant(value)) return false;
  module.rewrite(constant, value->op(), value->operands());
  return true;
}

bool freezeScalar(Module& module, Instruction* constant) {
  if (!constant->is(Op::SpecConstant, Op::SpecConstantTrue, Op::SpecConstantFalse)) return false;
  module.rewrite(constant, frozenOp(constant->op()), constant->operands());
  module.removeAnnotations(constant, [](const Annotation& annotation) {
    return !annotation.isName() && annotation.decoration() == Decoration::SpecId;
  });
  return true;
}

void checkLength(const Type& array) {
  const Instruction* length = array.operand(1);
  const std::optional<std::int64_t> value = constantSigned(length);
  if (value && (*value == 0 || (*value < 0 && length->type()->isSigned()))) {
    throw PassError("the specialization constants give an array the length " + std::to_string(*value));
  }
}

void checkWorkgroupSize(Operands axes) {
  for (const Instruction* axis : ValueRange(axes)) {
    if (constantBits(axis) == 0) throw PassError("the specialization constants give a workgroup the size 0");
  }
}

void checkWorkgroupSizes(const Module& module) {
  for (const Instruction* constant : module.workgroupSizeConstants()) {
    if (isConstant(constant)) checkWorkgroupSize(constant->operands());
  }
  for (const Instruction* mode : module.section(Section::ExecutionModes)) {
    if (ExecutionMode{mode->literal(1)} == ExecutionMode::LocalSizeId) checkWorkgroupSize(mode->operands(2));
  }
}

/// One walk over the globals is enough, since each constant and type comes after its operands.
bool specialize(Module& module, bool freezeScalars) {
  Folder folder(module);
  bool changed = false;
  for (Instruction* global : module.globals()) {
    if (isSpecConstant(global)) {
      changed |= (freezeScalars && freezeScalar(module, global)) || foldDerived(module, folder, global);
    } else if (changed && global->isType()) {
      if (global->asType()->isArray()) checkLength(*global->asType());
      global->asType()->computeFacts(module);
    }
  }
  if (!changed) return false;
  checkWorkgroupSizes(module);
  // The new constants must be merged with their equals.
  prepareForPasses(module);
  return true;
}

}  // namespace

bool setSpecConstantDefaults(Module& module, PassContext& context, std::string_view list) {
  std::map<std::uint32_t, NewDefault> defaults = parseDefaults(list);
  bool changed = false;
  for (Instruction* global : module.globals()) {
    const std::optional<std::uint32_t> id = global->decorationValue(Decoration::SpecId);
    const auto found = id && isSpecConstant(global) ? defaults.find(*id) : defaults.end();
    if (found == defaults.end()) continue;
    setDefault(module, global, *id, found->second.text);
    changed = found->second.isUsed = true;
  }
  for (const auto& [id, value] : defaults) {
    if (!value.isUsed) context.warnings.push_back("the module has no constant with SpecId " + std::to_string(id));
  }
  return changed;
}

bool freezeSpecConstants(Module& module, PassContext& /*context*/) {
  return specialize(module, /*freezeScalars=*/true);
}

bool foldSpecConstants(Module& module, PassContext& /*context*/) { return specialize(module, /*freezeScalars=*/false); }

}  // namespace spvopt
