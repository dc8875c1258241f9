// The reader makes two passes over the words. The first allocates an empty instruction for each one in the input. The
// second fills them in and places them, and can resolve every id at once, forward references included.

#include "binary/reader.hpp"

#include "binary/operand_decoder.hpp"
#include "binary/structural_check.hpp"
#include "binary/unknown_word.hpp"

namespace spvopt {
namespace {

constexpr std::size_t kHeaderWords = 5;

std::uint32_t swapBytes(std::uint32_t word) {
  return word << 24 | (word & 0xFF00) << 8 | (word >> 8 & 0xFF00) | word >> 24;
}

/// One instruction of the input, cut into its parts.
struct RawInstruction {
  const grammar::OpInfo* info;
  std::uint32_t typeId;
  std::uint32_t resultId;
  std::span<const std::uint32_t> operands;

  Op op() const { return static_cast<Op>(info->opcode); }
};

[[noreturn]] void refuseInstruction(std::uint32_t opcode, bool isCutOff) {
  if (!grammar::findOp(opcode)) throw UnknownWord("unknown opcode " + std::to_string(opcode));
  const char* problem = isCutOff ? " is cut off by the end of the module" : " has too few words";
  throw MalformedModule(std::string(opName(static_cast<Op>(opcode))) + problem);
}

/// Takes the first instruction off `words`.
inline RawInstruction takeInstruction(std::span<const std::uint32_t>& words) {
  const std::uint32_t opcode = words[0] & 0xFFFF;
  const std::size_t count = words[0] >> 16;
  const grammar::OpInfo* info = grammar::findOp(opcode);
  const std::size_t fixed = info ? 1 + (info->hasType ? 1 : 0) + (info->hasResult ? 1 : 0) : SIZE_MAX;
  if (count < fixed || count > words.size()) refuseInstruction(opcode, count >= fixed);
  const RawInstruction raw{info, info->hasType ? words[1] : 0, info->hasResult ? words[fixed - 1] : 0,
                           words.subspan(fixed, count - fixed)};
  words = words.subspan(count);
  return raw;
}

bool isAnnotation(Op op) {
  return op == Op::Name || op == Op::MemberName || op == Op::Decorate || op == Op::MemberDecorate ||
         op == Op::DecorateId || op == Op::DecorateString || op == Op::MemberDecorateString ||
         op == Op::MemberDecorateIdEXT;
}

/// Whether the IR keeps this opcode as a property of something else, and not as an instruction.
bool isAttribute(Op op) {
  return isAnnotation(op) || op == Op::Line || op == Op::NoLine || op == Op::SelectionMerge || op == Op::LoopMerge ||
         op == Op::FunctionEnd;
}

Section sectionOf(Op op) {
  switch (op) {
  case Op::Capability:
  case Op::ConditionalCapabilityINTEL: return Section::Capabilities;
  case Op::Extension:
  case Op::ConditionalExtensionINTEL: return Section::Extensions;
  case Op::ExtInstImport: return Section::Imports;
  case Op::MemoryModel:
  case Op::SamplerImageAddressingModeNV: return Section::MemoryModel;
  case Op::EntryPoint:
  case Op::ConditionalEntryPointINTEL: return Section::EntryPoints;
  case Op::ExecutionMode:
  case Op::ExecutionModeId: return Section::ExecutionModes;
  case Op::String:
  case Op::Source:
  case Op::SourceContinued:
  case Op::SourceExtension: return Section::Sources;
  case Op::ModuleProcessed: return Section::Processes;
  case Op::DecorationGroup:
  case Op::GroupDecorate:
  case Op::GroupMemberDecorate: return Section::Groups;
  default: return Section::Globals;
  }
}

class Reader {
 public:
  Reader(Module& module, std::span<const std::uint32_t> words)
      : module_(module), words_(words), ids_(module.header.idBound, words.size()), decoder_(ids_), check_(module) {}

  void read() {
    constexpr std::size_t kUsualWordsPerInstruction = 4;
    instructions_.reserve(words_.size() / kUsualWordsPerInstruction);
    allocateAll();
    for (std::span<const std::uint32_t> rest = words_; !rest.empty();) {
      const RawInstruction raw = takeInstruction(rest);
      if (isAttribute(raw.op())) {
        readAttribute(raw);
      } else {
        place(fill(raw));
      }
    }
    if (module_.section(Section::MemoryModel).empty()) throw MalformedModule("the module has no OpMemoryModel");
  }

 private:
  void allocateAll() {
    Function* function = nullptr;
    for (std::span<const std::uint32_t> rest = words_; !rest.empty();) {
      const RawInstruction raw = takeInstruction(rest);
      if (raw.op() == Op::FunctionEnd) {
        if (!function) throw MalformedModule("OpFunctionEnd stands outside a function");
        functionEnds_.push_back(module_.indexBound());
        function = nullptr;
      }
      if (isAttribute(raw.op())) continue;
      if (raw.op() == Op::Label && !function) throw MalformedModule("OpLabel stands outside a function");
      if (raw.op() == Op::Function && function) throw MalformedModule("OpFunction stands inside a function");
      Instruction* instruction = raw.op() == Op::Label ? function->addBlock(raw.resultId)
                                                       : module_.allocate(raw.op(), raw.operands.size(), raw.resultId);
      if (raw.op() == Op::Function) function = instruction->asFunction();
      if (raw.info->hasResult) ids_.define(raw.resultId, instruction);
      instructions_.push_back(instruction);
    }
    if (function) throw MalformedModule("the module ends inside a function");
  }

  Instruction* fill(const RawInstruction& raw) {
    Instruction* instruction = instructions_[filled_++];
    if (raw.info->hasType) instruction->setType(ids_[raw.typeId]->asType());
    module_.rewrite(instruction, raw.op(), decoder_.decode(*raw.info, instruction->type(), raw.operands));
    return instruction;
  }

  void readAttribute(const RawInstruction& raw) {
    const Operands operands = decoder_.decode(*raw.info, nullptr, raw.operands);
    switch (raw.op()) {
    case Op::Line:
      if (!operands[0].value()->is(Op::String)) throw MalformedModule("OpLine does not name an OpString");
      return setLine(operands[0].value(), operands[1].word(), operands[2].word());
    case Op::NoLine: return setLine(nullptr, 0, 0);
    case Op::SelectionMerge: return readMerge(operands, 1);
    case Op::LoopMerge: return readMerge(operands, 2);
    case Op::FunctionEnd:
      if (block_) block_->fail("has no terminator");
      addMissingParameters();
      check_.leaveFunction();
      function_->markLaidOut();
      function_ = nullptr;
      return;
    default: return module_.annotate(operands[0].value(), raw.op(), operands.subspan(1));
    }
  }

  /// The validator accepts a function that declares only the first parameters of its type, but passes need them all.
  void addMissingParameters() {
    const Instruction& signature = *function_->operand(1);
    std::vector<Instruction*>& parameters = function_->parameters();
    while (parameters.size() + 1 < signature.operandCount()) {
      parameters.push_back(module_.create(Op::FunctionParameter, signature.typeOperand(parameters.size() + 1), {}));
    }
  }

  void readMerge(Operands operands, std::size_t targets) {
    if (!block_ || block_->merge()) throw MalformedModule("a merge instruction is out of place");
    Block* continueTarget = targets == 2 ? check_.checkTarget(operands[1].value()) : nullptr;
    block_->setMerge(check_.checkTarget(operands[0].value()), continueTarget);
    module_.rewrite(block_, Op::Label, operands.subspan(targets));
  }

  void setLine(Instruction* file, std::uint32_t line, std::uint32_t column) {
    location_.file = file;
    location_.line = line;
    location_.column = column;
    locationId_.reset();
  }

  /// Applies a DebugScope, DebugLine, DebugNoScope or DebugNoLine to the current location. Returns false for others.
  bool readDebugMarker(Instruction* instruction) {
    if (instruction->isDebug(DebugOp::Scope) || instruction->isDebug(DebugOp::NoScope)) {
      location_.debugScope = instruction->isDebug(DebugOp::Scope) ? instruction : nullptr;
    } else if (instruction->isDebug(DebugOp::Line) || instruction->isDebug(DebugOp::NoLine)) {
      location_.debugLine = instruction->isDebug(DebugOp::Line) ? instruction : nullptr;
    } else {
      return false;
    }
    locationId_.reset();
    return true;
  }

  LocationId currentLocation() {
    if (!locationId_) {
      const bool known = location_.file || location_.debugLine || location_.debugScope;
      locationId_ = known ? module_.addLocation(location_) : LocationId::None;
    }
    return *locationId_;
  }

  void place(Instruction* instruction) {
    if (function_ && readDebugMarker(instruction)) return;
    instruction->setLocation(currentLocation());
    if (instruction->is(Op::Function)) {
      function_ = instruction->asFunction();
      check_.enterFunction(*function_, functionEnds_[functionCount_++]);
    } else if (!function_) {
      placeGlobal(instruction);
    } else if (instruction->is(Op::Label)) {
      if (block_) block_->fail("has no terminator");
      block_ = instruction->asBlock();
      pastPhis_ = false;
    } else if (instruction->is(Op::FunctionParameter)) {
      if (followsEntryLabel(*instruction)) instruction->fail("follows a block");
      function_->parameters().push_back(instruction);
    } else if (!block_ && instruction->isDebug()) {
      placeDebugOutsideBlocks(instruction);
    } else {
      if (!debugBeforeEntry_.empty() && !instruction->isVariable()) {
        for (Instruction* debug : std::exchange(debugBeforeEntry_, {})) placeInBlock(debug);
      }
      placeInBlock(instruction);
    }
  }

  bool followsEntryLabel(const Instruction& instruction) const {
    return function_->entry() && function_->entry()->index() < instruction.index();
  }

  /// The validator lets a debug instruction stand anywhere in a function. One before the first label describes a
  /// parameter, and is moved after the variables. Any other describes no code that runs, and is dropped.
  void placeDebugOutsideBlocks(Instruction* debug) {
    if (function_->hasBody() && !followsEntryLabel(*debug)) {
      debugBeforeEntry_.push_back(debug);
    } else {
      debug->erase();
    }
  }

  void placeGlobal(Instruction* instruction) {
    if (instruction->isTerminator() || instruction->is(Op::FunctionParameter, Op::Phi)) {
      instruction->fail("stands outside a function");
    }
    const Section section = sectionOf(instruction->op());
    check_.checkGlobal(*instruction, section);
    if (section == Section::Groups) return module_.addGroupInstruction(instruction);
    module_.add(section == Section::Globals && functionCount_ > 0 ? Section::Trailing : section, instruction);
  }

  void placeInBlock(Instruction* instruction) {
    if (!block_) instruction->fail("stands outside a block");
    if (instruction->is(Op::Phi) && pastPhis_) instruction->fail("follows an instruction that is no phi");
    if (block_->merge() && !instruction->isTerminator() && !instruction->isDebug()) {
      instruction->fail("stands between a merge instruction and its branch");
    }
    pastPhis_ = pastPhis_ || !(instruction->is(Op::Phi) || instruction->isDebug());
    check_.checkLocal(*instruction, *block_);
    block_->append(instruction);
    if (instruction->isTerminator()) {
      block_ = nullptr;
      location_ = {};
      locationId_ = LocationId::None;
    }
  }

  Module& module_;
  std::span<const std::uint32_t> words_;
  IdTable ids_;
  OperandDecoder decoder_;
  StructuralCheck check_;

  std::vector<Instruction*> instructions_;
  std::size_t filled_ = 0;
  std::vector<std::uint32_t> functionEnds_;
  std::size_t functionCount_ = 0;

  Function* function_ = nullptr;
  Block* block_ = nullptr;
  bool pastPhis_ = false;
  std::vector<Instruction*> debugBeforeEntry_;
  Location location_;
  std::optional<LocationId> locationId_;  // The id of location_, made when an instruction first needs it.
};

ModuleHeader readHeader(std::span<const std::uint32_t> words) {
  const ModuleHeader header{words[1], words[2], words[3], words[4]};
  constexpr std::uint32_t kReservedBytes = 0xFF0000FF;
  if (header.version < spirvVersion(1, 0) || (header.version & kReservedBytes) != 0) {
    throw MalformedModule("the header's word " + std::to_string(header.version) + " is no SPIR-V version");
  }
  if (header.version > spirvVersion(1, 6)) {
    throw UnknownWord("unknown SPIR-V version " + std::to_string(header.version >> 16) + "." +
                      std::to_string(header.version >> 8 & 0xFF));
  }
  return header;
}

}  // namespace

std::unique_ptr<Module> readModule(std::span<const std::uint32_t> words) {
  if (words.empty() || (words[0] != kMagicNumber && swapBytes(words[0]) != kMagicNumber)) {
    throw MalformedModule("the input does not start with the SPIR-V magic number");
  }
  if (words.size() < kHeaderWords) throw MalformedModule("the module is cut off inside its header");
  std::vector<std::uint32_t> swapped;
  if (words[0] != kMagicNumber) {
    swapped.reserve(words.size());
    for (const std::uint32_t word : words) swapped.push_back(swapBytes(word));
    words = swapped;
  }
  auto module = std::make_unique<Module>();
  module->header = readHeader(words);
  Reader(*module, words.subspan(kHeaderWords)).read();
  return module;
}

std::optional<std::string> findUnknownWord(std::span<const std::uint32_t> words) {
  try {
    const std::unique_ptr<Module> module = readModule(words);
    // The reader needs the grammar of a set only for its instructions, but the validator refuses the import itself.
    for (const Instruction* import : module->section(Section::Imports)) {
      const std::string name = decodeString(import->operands());
      if (import->extSet() == ExtSet::Other && !grammar::findExtendedSet(name))
        return "unknown instruction set " + name;
    }
    return std::nullopt;
  } catch (const UnknownWord& unknown) {
    return unknown.what();
  } catch (const MalformedModule&) {
    return std::nullopt;
  }
}

}  // namespace spvopt
