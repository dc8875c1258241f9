#include "ir/module.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "ir/grammar.hpp"
#include "ir/operation_table.hpp"

namespace spvopt {
namespace {

bool endsBlock(Op op) {
  switch (op) {
  case Op::Branch:
  case Op::BranchConditional:
  case Op::Switch:
  case Op::Return:
  case Op::ReturnValue:
  case Op::Unreachable:
  case Op::Kill:
  case Op::TerminateInvocation:
  case Op::IgnoreIntersectionKHR:
  case Op::TerminateRayKHR:
  case Op::EmitMeshTasksEXT:
  case Op::AbortKHR: return true;
  default: return false;
  }
}

ExtSet extSetNamed(const std::string& name) {
  if (name == "GLSL.std.450") return ExtSet::Glsl;
  if (name.starts_with("NonSemantic.Shader.DebugInfo.")) return ExtSet::ShaderDebugInfo;
  if (name == "OpenCL.DebugInfo.100" || name == "DebugInfo") return ExtSet::OpenClDebugInfo;
  return name.starts_with("NonSemantic.") ? ExtSet::OtherNonSemantic : ExtSet::Other;
}

bool isBuiltIn(const Annotation& annotation, BuiltIn builtIn) {
  return !annotation.isOnMember() && annotation.decoration() == Decoration::BuiltIn &&
         BuiltIn{annotation.arguments()[0].word()} == builtIn;
}

bool marksVolatile(const Annotation& annotation) {
  if (annotation.isOnMember()) return false;
  // The two built-ins change while the shader runs, and older modules do not say so.
  return annotation.decoration() == Decoration::Volatile || annotation.decoration() == Decoration::Coherent ||
         isBuiltIn(annotation, BuiltIn::HelperInvocation) || isBuiltIn(annotation, BuiltIn::RayTmaxKHR);
}

bool isInternable(const Instruction& global) {
  return !global.isDecorated() &&
         (global.isType() || global.is(Op::Undef) || opClass(global.op()) == OpClass::Constant);
}

}  // namespace

/// The interner indexes new globals lazily, at the next look-up, so that reading and adding them costs nothing.
class Module::Interner {
 public:
  Instruction*& find(const std::vector<Instruction*>& globals, Op op, Type* type, Operands operands) {
    for (; seen_ < globals.size(); ++seen_) {
      Instruction* global = globals[seen_];
      if (global->isErased() || !isInternable(*global)) continue;
      Instruction*& place = find(global->op(), global->type(), global->operands());
      if (!place) place = global;
    }
    return find(op, type, operands);
  }

 private:
  Instruction*& find(Op op, Type* type, Operands operands) {
    return table_.find(hashOperation(op, type, operands), [&](const Instruction& candidate) {
      return !candidate.isDecorated() && isOperation(candidate, op, type, operands);
    });
  }

  static constexpr std::size_t kUsualSize = 100;

  OperationTable table_{kUsualSize};
  std::size_t seen_ = 0;
};

Module::Module() : locations_(1), interner_(std::make_unique<Interner>()) {
  constexpr std::size_t kUsualGlobals = 128;
  sections_[static_cast<int>(Section::Globals)].reserve(kUsualGlobals);
  constexpr std::size_t kMaxSpareTables = 64;
  spareTables_.reserve(kMaxSpareTables);
  noType_.type_ = &noType_;
  noType_.arena_ = &arena_;
  noType_.flags_ = Instruction::kIsType | Instruction::kIsGlobal;
}

Module::~Module() {
  for (Function* function : functions_) function->~Function();
}

Instruction* Module::add(Section section, Instruction* instruction) {
  instruction->set(Instruction::kIsGlobal, true);
  sections_[static_cast<int>(section)].push_back(instruction);
  if (instruction->isType()) instruction->asType()->computeFacts(*this);
  if (instruction->is(Op::EntryPoint)) instruction->operand(1)->asFunction()->entryPoints_.push_back(instruction);
  if (section == Section::ExecutionModes) instruction->operand(0)->asFunction()->executionModes_.push_back(instruction);
  if (instruction->is(Op::MemoryModel)) {
    addressing_ = AddressingModel{instruction->literal(0)};
    memoryModel_ = MemoryModel{instruction->literal(1)};
  }
  return instruction;
}

bool Module::hasCapability(Capability capability) const {
  for (const Instruction* declared : section(Section::Capabilities)) {
    if (declared->is(Op::Capability) && Capability{declared->literal(0)} == capability) return true;
  }
  return false;
}

Operand* Module::allocateOperands(std::size_t count) {
  return static_cast<Operand*>(arena_.allocate(count * sizeof(Operand)));
}

Instruction* Module::allocate(Op op, std::size_t capacity, std::uint32_t inputId) {
  Instruction* instruction = nullptr;
  if (op == Op::Label) {
    instruction = new (blockArena_.allocate(sizeof(Block))) Block;
  } else if (op == Op::Function) {
    auto* function = new (arena_.allocate(sizeof(Function))) Function;
    function->module_ = this;
    function->set(Instruction::kIsGlobal, true);
    functions_.push_back(function);
    instruction = function;
  } else if (opClass(op) == OpClass::Type) {
    auto* type = new (arena_.allocate(sizeof(Type))) Type;
    type->arena_ = &arena_;
    type->set(Instruction::kIsType, true);
    instruction = type;
  } else {
    instruction = new (arena_.allocate(sizeof(Instruction))) Instruction;
    instruction->set(Instruction::kIsTerminator, endsBlock(op));
  }
  instruction->op_ = op;
  instruction->index_ = indexBound_++;
  instruction->inputId_ = inputId;
  instruction->type_ = &noType_;
  instruction->operands_ = allocateOperands(capacity);
  instruction->operandCapacity_ = static_cast<std::uint32_t>(capacity);
  return instruction;
}

Instruction* Module::create(Op op, Type* type, Operands operands) {
  Instruction* instruction = allocate(op, operands.size(), 0);
  if (type) instruction->type_ = type;
  rewrite(instruction, op, operands);
  return instruction;
}

Instruction* Module::clone(const Instruction& original) {
  Instruction* copy = create(original.op(), original.type(), original.operands());
  copy->shareAnnotations(original);
  copy->location_ = original.location_;
  return copy;
}

Instruction* Module::intern(Op op, Type* type, Operands operands) {
  const std::vector<Instruction*>& globals = sections_[static_cast<int>(Section::Globals)];
  Instruction*& place = interner_->find(globals, op, type ? type : &noType_, operands);
  if (!place) place = add(Section::Globals, create(op, type, operands));
  return place;
}

void Module::rewrite(Instruction* instruction, Op op, Operands operands) {
  if (operands.size() > instruction->operandCapacity_) {
    instruction->operands_ = allocateOperands(operands.size());
    instruction->operandCapacity_ = static_cast<std::uint32_t>(operands.size());
  }
  // A forward copy is safe for overlapping operands, and most lists are too short to be worth a call of memmove.
  Operand* next = instruction->operands_;
  for (const Operand& operand : operands) *next++ = operand;
  instruction->operandCount_ = static_cast<std::uint32_t>(operands.size());
  instruction->op_ = op;
  ExtSet set = ExtSet::None;
  if (instruction->is(Op::ExtInst, Op::ExtInstWithForwardRefsKHR)) set = instruction->operand(0)->extSet_;
  if (instruction->is(Op::ExtInstImport)) set = extSetNamed(decodeString(operands));
  instruction->extSet_ = set;
  instruction->set(Instruction::kIsDebug, set == ExtSet::ShaderDebugInfo || set == ExtSet::OpenClDebugInfo);
  if (instruction->isTerminator() && instruction->block_) instruction->block_->function()->noteCfgChange();
}

void Module::appendOperands(Instruction* instruction, Operands operands) {
  const std::size_t count = instruction->operandCount_ + operands.size();
  if (count > instruction->operandCapacity_) {
    const std::size_t capacity = std::max<std::size_t>(count, 2 * instruction->operandCapacity_);
    Operand* larger = allocateOperands(capacity);
    std::copy_n(instruction->operands_, instruction->operandCount_, larger);
    instruction->operands_ = larger;
    instruction->operandCapacity_ = static_cast<std::uint32_t>(capacity);
  }
  std::copy(operands.begin(), operands.end(), instruction->operands_ + instruction->operandCount_);
  instruction->operandCount_ = static_cast<std::uint32_t>(count);
  if (instruction->isTerminator() && instruction->block_) instruction->block_->function()->noteCfgChange();
}

template <class Item>
Item* Module::relocateOne(Item* old) {
  auto* moved = new ((std::is_same_v<Item, Block> ? blockArena_ : arena_).allocate(sizeof(Item))) Item;
  static_cast<Instruction&>(*moved) = *old;
  moved->operands_ = allocateOperands(old->operandCount_);
  moved->operandCapacity_ = old->operandCount_;
  Operand* next = moved->operands_;
  for (const Operand& operand : old->operands()) *next++ = operand.isLiteral() ? operand : operand.value();
  old->set(Instruction::kIsErased, true);
  old->set(Instruction::kIsReplaced, true);
  old->block_ = nullptr;
  old->previous_ = moved;
  return moved;
}

void Module::relocate(Function& function) {
  const bool wasLaidOut = function.isLaidOut();
  const bool wasTidy = function.isTidy();
  function.blockNumberBound_ = 0;
  for (Block* old : ListRange<Block>(std::exchange(function.blocks_, {}).first())) {
    Block* block = relocateOne(old);
    block->function_ = &function;
    block->merge_ = old->merge_;
    block->continueTarget_ = old->continueTarget_;
    block->number_ = function.blockNumberBound_++;
    function.blocks_.insert(block, nullptr);
    for (Instruction* original : old->allInstructions()) {
      Instruction* instruction = relocateOne(original);
      instruction->block_ = block;
      block->list_.insert(instruction, nullptr);
    }
  }
  function.noteCfgChange();
  if (wasLaidOut) function.markLaidOut();
  if (wasTidy) function.markTidy();
}

void Module::prependAnnotation(Instruction* target, const Annotation& annotation) {
  auto* copy = new (arena_.allocate(sizeof(Annotation))) Annotation(annotation);
  copy->next = target->annotations_;
  target->annotations_ = copy;
  if (annotation.isName()) return;
  target->set(Instruction::kIsDecorated, true);
  if (target->isGlobal()) writableBuffers_.reset();
  if (isBuiltIn(annotation, BuiltIn::WorkgroupSize) && opClass(target->op()) == OpClass::Constant) {
    workgroupSizeConstants_.push_back(target);
  }
  hasInvariantOutputs_ |= annotation.decoration() == Decoration::Invariant;
  if (marksVolatile(annotation)) target->set(Instruction::kIsMarkedVolatile, true);
}

void Module::annotate(Instruction* target, Op op, Operands operands) {
  Operand* copy = allocateOperands(operands.size());
  std::copy(operands.begin(), operands.end(), copy);
  prependAnnotation(target, {op, annotationCount_++, std::span<const Operand>(copy, operands.size()), nullptr});
}

void Module::decorate(Instruction* target, Decoration decoration, Operands arguments) {
  std::vector<Operand> operands{Literal(decoration)};
  for (const Operand& argument : arguments) operands.push_back(argument);
  annotate(target, Op::Decorate, operands);
}

void Module::decorateOnce(Instruction* target, Decoration decoration) {
  if (!target->hasDecoration(decoration)) annotate(target, Op::Decorate, {Literal(decoration)});
}

void Module::setName(Instruction* target, std::string_view name) {
  removeAnnotations(target, [](const Annotation& annotation) { return annotation.op == Op::Name; });
  annotate(target, Op::Name, encodeString(name));
}

void Module::setAnnotations(Instruction* target, const std::vector<const Annotation*>& annotations) {
  if (target->isGlobal()) writableBuffers_.reset();
  target->annotations_ = nullptr;
  target->set(Instruction::kIsDecorated, false);
  target->set(Instruction::kIsMarkedVolatile, false);
  for (auto at = annotations.rbegin(); at != annotations.rend(); ++at) prependAnnotation(target, **at);
}

void Module::addGroupInstruction(Instruction* instruction) {
  add(Section::Groups, instruction);
  groupOrder_.push_back(annotationCount_++);
}

LocationId Module::addLocation(const Location& location) {
  locations_.push_back(location);
  return static_cast<LocationId>(locations_.size() - 1);
}

}  // namespace spvopt
