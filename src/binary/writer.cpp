// The writer numbers new values as it first meets them. It writes the globals and functions before the sections that
// precede them, because only then does it know whose names and decorations are still needed.

#include "binary/writer.hpp"

#include <algorithm>
#include <utility>

#include "binary/reader.hpp"
#include "ir/grammar.hpp"

namespace spvopt {
namespace {

constexpr std::uint32_t kUniversalIdBound = 0x3FFFFF;
constexpr std::size_t kUsualPreambleWords = 256;
constexpr std::size_t kUsualWords = 1024;
constexpr std::size_t kUsualAnnotations = 64;
constexpr std::size_t kMaxWords = 0xFFFF;

class Writer {
 public:
  Writer(const Module& module, bool compactIds)
      : module_(module),
        compactIds_(compactIds),
        nextId_(compactIds ? 1 : module.header.idBound),
        ids_(module.indexBound()),
        started_(module.indexBound()) {}

  std::uint64_t idBound() const { return nextId_; }

  std::vector<std::uint32_t> write() {
    const ModuleHeader& header = module_.header;
    words_.reserve(kUsualPreambleWords);
    names_.reserve(kUsualAnnotations);
    decorations_.reserve(kUsualAnnotations);
    words_ = {kMagicNumber, header.version, header.generator, 0, header.schema};
    for (const Section section : {Section::Capabilities, Section::Extensions, Section::Imports, Section::MemoryModel,
                                  Section::EntryPoints, Section::ExecutionModes, Section::Sources}) {
      writeSection(section);
    }
    std::vector<std::uint32_t> preamble = std::exchange(words_, {});
    words_.reserve(kUsualWords);
    writeGlobals();
    writeFunctions();
    const std::vector<std::uint32_t> body = std::exchange(words_, std::move(preamble));
    writeAnnotations();
    words_.insert(words_.end(), body.begin(), body.end());
    words_[3] = static_cast<std::uint32_t>(nextId_);
    return std::move(words_);
  }

 private:
  /// This is an annotation and its target or, if `annotation` is null, an instruction of Section::Groups.
  struct PendingAnnotation {
    std::uint32_t order;
    const Instruction* target;
    const Annotation* annotation;
  };

  std::uint32_t freshId() { return static_cast<std::uint32_t>(nextId_++); }

  std::uint32_t idOf(const Instruction* value) {
    if (value->isErased()) value->fail("is used after it was removed");
    if (value->inputId() != 0 && !compactIds_) return value->inputId();
    std::uint32_t& id = ids_[value->index()];
    if (id == 0) id = freshId();
    return id;
  }

  std::size_t begin(Op op) {
    words_.push_back(static_cast<std::uint32_t>(op));
    return words_.size() - 1;
  }

  void finish(std::size_t start, Operands operands) {
    for (const Operand& operand : operands)
      words_.push_back(operand.isLiteral() ? operand.word() : idOf(operand.value()));
    const std::size_t count = words_.size() - start;
    if (count > kMaxWords) {
      throw MalformedModule(std::string(opName(static_cast<Op>(words_[start]))) + " has more than 65535 words");
    }
    words_[start] |= static_cast<std::uint32_t>(count) << 16;
  }

  void writeInstruction(const Instruction& instruction) {
    const std::size_t start = begin(instruction.op());
    if (instruction.hasType()) words_.push_back(idOf(instruction.type()));
    if (instruction.hasType() || hasResult(instruction.op())) words_.push_back(idOf(&instruction));
    finish(start, instruction.is(Op::Label) ? Operands() : instruction.operands());
    collectAnnotations(instruction);
  }

  void collectAnnotations(const Instruction& target) {
    for (const Annotation& annotation : target.annotations()) {
      (annotation.isName() ? names_ : decorations_).push_back({annotation.order, &target, &annotation});
    }
  }

  void writeSection(Section section) {
    for (const Instruction* instruction : module_.section(section)) writeInstruction(*instruction);
  }

  void writeAnnotations() {
    std::size_t i = 0;
    for (const Instruction* group : module_.section(Section::Groups)) {
      decorations_.push_back({module_.groupOrder()[i++], group, nullptr});
      collectAnnotations(*group);
    }
    writeInOrder(std::exchange(names_, {}));
    writeSection(Section::Processes);
    writeInOrder(std::exchange(decorations_, {}));
  }

  void writeInOrder(std::vector<PendingAnnotation> pending) {
    std::ranges::stable_sort(pending, {}, &PendingAnnotation::order);
    for (const auto& [order, target, annotation] : pending) {
      if (!annotation) {
        writeInstruction(*target);
        continue;
      }
      const std::size_t start = begin(annotation->op);
      words_.push_back(idOf(target));
      finish(start, annotation->operands);
    }
  }

  /// Whether `value` must be written before `user`, and has not been written yet.
  bool isMissing(const Instruction& user, const Instruction& value) const {
    if (started_[value.index()] || user.is(Op::TypeForwardPointer, Op::ExtInstWithForwardRefsKHR)) return false;
    if (forwardPointers_[value.index()] && user.isType()) return false;
    if (value.is(Op::ExtInstImport)) return false;
    // Debug types may refer to each other in cycles, which only the order of the input gets right.
    if (value.isDebug()) return value.inputId() == 0 || user.inputId() == 0;
    return value.isType() || value.isVariable() || value.is(Op::Undef) || opClass(value.op()) == OpClass::Constant;
  }

  const Instruction* missingFromDecorations(const Instruction& target) const {
    for (const Annotation& annotation : target.annotations()) {
      if (annotation.op != Op::DecorateId && annotation.op != Op::MemberDecorateIdEXT) continue;
      for (const Instruction* value : ValueRange(annotation.operands)) {
        if (!value->isVariable() && isMissing(target, *value)) return value;
      }
    }
    return nullptr;
  }

  /// Writes `root` after everything that it depends on. Passes may have left those globals in any order.
  void writeGlobal(const Instruction* root) {
    struct Visit {
      const Instruction* instruction;
      std::uint32_t nextOperand;
    };
    std::vector<Visit> stack;
    Visit top{root, 0};
    started_[root->index()] = true;
    while (true) {
      const Instruction& user = *top.instruction;
      const Instruction* missing = user.hasType() && isMissing(user, *user.type()) ? user.type() : nullptr;
      while (!missing && top.nextOperand < user.operandCount()) {
        const Operand& operand = user.operands()[top.nextOperand++];
        if (!operand.isLiteral() && isMissing(user, *operand.value())) missing = operand.value();
      }
      if (!missing) missing = missingFromDecorations(user);
      if (missing) {
        started_[missing->index()] = true;
        stack.push_back(std::exchange(top, {missing, 0}));
        continue;
      }
      writeLine(module_.location(user.location()));
      writeInstruction(user);
      if (user.is(Op::TypeForwardPointer)) forwardPointers_[user.operand(0)->index()] = true;
      if (stack.empty()) return;
      top = stack.back();
      stack.pop_back();
    }
  }

  void writeGlobals() {
    forwardPointers_.resize(module_.indexBound());
    for (const Instruction* global : module_.globals()) {
      if (!started_[global->index()]) writeGlobal(global);
    }
  }

  void writeFunctions() {
    LiveRange<Instruction> trailing = module_.section(Section::Trailing);
    const auto writeTrailingBelow = [&](std::uint32_t index) {
      for (; !trailing.empty() && (*trailing)->index() < index; ++trailing) writeInstruction(**trailing);
    };
    for (const Function* function : module_.functions()) {
      writeTrailingBelow(function->index());
      writeLine(module_.location(function->location()));
      writeInstruction(*function);
      for (const Instruction* parameter : function->parameters()) writeInstruction(*parameter);
      for (const Block* block : function->blocks()) writeBlock(*block);
      finish(begin(Op::FunctionEnd), {});
    }
    writeTrailingBelow(module_.indexBound());
  }

  void writeBlock(const Block& block) {
    writeInstruction(block);
    for (const Instruction* instruction : block.allInstructions()) {
      if (module_.hasLocations()) writeLocation(*instruction);
      if (instruction->isTerminator() && block.merge()) writeMerge(block);
      writeInstruction(*instruction);
    }
    current_ = {};
  }

  void writeLocation(const Instruction& instruction) {
    const Location location = module_.location(instruction.location());
    writeLine(location);
    // Extended instructions cannot stand among the phis and variables that open a block.
    if (instruction.is(Op::Phi) || instruction.isVariable()) return;
    writeDebugMarker(current_.debugScope, location.debugScope, DebugOp::NoScope);
    writeDebugMarker(current_.debugLine, location.debugLine, DebugOp::NoLine);
  }

  void writeMerge(const Block& header) {
    const std::size_t start = begin(header.isLoopHeader() ? Op::LoopMerge : Op::SelectionMerge);
    words_.push_back(idOf(header.merge()));
    if (header.isLoopHeader()) words_.push_back(idOf(header.continueTarget()));
    if (header.operandCount() == 0) words_.push_back(0);
    finish(start, header.operands());
  }

  void writeLine(const Location& wanted) {
    if (wanted.file == current_.file && wanted.line == current_.line && wanted.column == current_.column) return;
    if (wanted.file) {
      finish(begin(Op::Line), {wanted.file, Literal(wanted.line), Literal(wanted.column)});
    } else {
      finish(begin(Op::NoLine), {});
    }
    current_ = {wanted.file, wanted.line, wanted.column, current_.debugLine, current_.debugScope};
  }

  void writeDebugMarker(Instruction*& current, Instruction* wanted, DebugOp end) {
    if (wanted == current) return;
    if (wanted && current && isOperation(*current, wanted->op(), wanted->type(), wanted->operands())) return;
    const Instruction* model = wanted ? wanted : current;
    const std::size_t start = begin(Op::ExtInst);
    words_.push_back(idOf(model->type()));
    // A marker may be written many times, and only the first can have its id.
    const bool first = wanted && !started_[wanted->index()];
    words_.push_back(first ? idOf(wanted) : freshId());
    if (wanted) {
      started_[wanted->index()] = true;
      finish(start, wanted->operands());
    } else {
      finish(start, {model->operand(0), Literal(end)});
    }
    current = wanted;
  }

  const Module& module_;
  bool compactIds_;
  std::uint64_t nextId_;
  std::vector<std::uint32_t> words_;
  // These three are by Instruction::index().
  std::vector<std::uint32_t> ids_;
  std::vector<bool> started_;
  std::vector<bool> forwardPointers_;
  std::vector<PendingAnnotation> names_;
  std::vector<PendingAnnotation> decorations_;
  Location current_;
};

}  // namespace

std::vector<std::uint32_t> writeModule(const Module& module) {
  Writer writer(module, module.header.compactIds);
  std::vector<std::uint32_t> words = writer.write();
  const bool grewPastLimit = writer.idBound() > std::max(kUniversalIdBound, module.header.idBound);
  if (grewPastLimit && !module.header.compactIds) words = Writer(module, true).write();
  return words;
}

}  // namespace spvopt
