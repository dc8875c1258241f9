#include "fuzz/mutator.hpp"

#include <spirv-tools/libspirv.h>

#include <algorithm>

#include "driver/words.hpp"
#include "ir/grammar.hpp"
#include "spv-run/data/random.hpp"

namespace spvopt::fuzz {
namespace {

constexpr size_t kGeneratorWord = 2;
constexpr size_t kBoundWord = 3;
constexpr uint32_t kCoreOpcodes = 404;
constexpr uint32_t kEdgeWords[] = {0,  1,  2,   3,      4,       5,          8,          16,         31,        32,
                                   33, 64, 255, 0xFFFF, 0x10000, 0x3F800000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};

/// One instruction.
struct Line {
  Op op;
  uint32_t type = 0;
  uint32_t result = 0;
  /// After the opcode.
  std::vector<uint32_t> words;
  /// Which of the words are uses of ids, and which are literals.
  std::vector<size_t> uses;
  std::vector<size_t> literals;
};

spv_result_t addLine(void* lines, const spv_parsed_instruction_t* parsed) {
  Line line{
      Op{parsed->opcode}, parsed->type_id, parsed->result_id, {parsed->words + 1, parsed->words + parsed->num_words}};
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    if (operand.type == SPV_OPERAND_TYPE_RESULT_ID || operand.type == SPV_OPERAND_TYPE_LITERAL_STRING) continue;
    const bool isId = operand.type <= SPV_OPERAND_TYPE_SCOPE_ID;
    (isId ? line.uses : line.literals).push_back(operand.offset + operand.num_words - 2);
  }
  static_cast<std::vector<Line>*>(lines)->push_back(std::move(line));
  return SPV_SUCCESS;
}

/// Nothing if the module does not parse.
std::vector<Line> parse(std::span<const uint32_t> module) {
  static const spv_const_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
  std::vector<Line> lines;
  if (spvBinaryParse(context, &lines, module.data(), module.size(), nullptr, addLine, nullptr) != SPV_SUCCESS)
    return {};
  return lines;
}

bool haveOneShape(const grammar::OpInfo& a, const grammar::OpInfo& b) {
  return a.hasType == b.hasType && a.hasResult == b.hasResult &&
         std::ranges::equal(grammar::operands(a.operands), grammar::operands(b.operands), {},
                            &grammar::OperandSpec::shape, &grammar::OperandSpec::shape);
}

/// Whether one may well stand for the other: values of one type, two types, two blocks.
bool areAlike(const Line& a, const Line& b) {
  if (a.op == Op::Function || b.op == Op::Function) return a.op == b.op;
  return a.type != 0 ? a.type == b.type
                     : a.op == b.op || (opClass(a.op) == OpClass::Type && opClass(b.op) == OpClass::Type);
}

class Mutator {
 public:
  Mutator(std::vector<Line> lines, uint32_t& bound, spvrun::Random& random)
      : lines_(std::move(lines)), bound_(bound), random_(random) {}

  void mutateOnce() {
    static constexpr bool (Mutator::*kMutations[])(size_t) = {
        &Mutator::swapId,        &Mutator::swapId,       &Mutator::swapId,       &Mutator::retarget,
        &Mutator::retarget,      &Mutator::changeOpcode, &Mutator::changeOpcode, &Mutator::changeLiteral,
        &Mutator::changeLiteral, &Mutator::remove,       &Mutator::duplicate,    &Mutator::move,
        &Mutator::resize,        &Mutator::changeExit};
    const auto mutation = kMutations[below(std::size(kMutations))];
    for (int tries = 0; tries < 64 && !lines_.empty(); ++tries) {
      if ((this->*mutation)(below(lines_.size()))) return;
    }
  }

  void appendTo(std::vector<uint32_t>& words) const {
    for (const Line& line : lines_) {
      words.push_back(static_cast<uint32_t>(line.words.size() + 1) << 16 | static_cast<uint32_t>(line.op));
      words.insert(words.end(), line.words.begin(), line.words.end());
    }
  }

 private:
  size_t below(size_t limit) { return random_.below(limit); }
  bool oneIn(size_t count) { return below(count) == 0; }
  size_t near(size_t at) { return std::clamp<size_t>(at + below(17), 8, lines_.size() + 7) - 8; }

  const Line* definitionOf(uint32_t id) const {
    const auto found = std::ranges::find(lines_, id, &Line::result);
    return found == lines_.end() ? nullptr : &*found;
  }

  /// Another id for a use of `id` at line `at`: mostly a like one that was defined shortly before.
  uint32_t substitute(uint32_t id, size_t at) {
    const Line* old = oneIn(6) ? nullptr : definitionOf(id);
    const bool mayFollow = oneIn(16) || (old && (old->op == Op::Label || old->op == Op::Function));
    std::vector<uint32_t> candidates;
    for (const Line& line : std::span(lines_).first(mayFollow ? lines_.size() : at)) {
      if (line.result != 0 && line.result != id && (!old || areAlike(*old, line))) candidates.push_back(line.result);
    }
    if (candidates.empty()) return id;
    const size_t reach = mayFollow || oneIn(2) ? candidates.size() : std::min<size_t>(candidates.size(), 4);
    return candidates[candidates.size() - 1 - below(reach)];
  }

  bool swapId(size_t at) {
    Line& line = lines_[at];
    if (line.uses.empty() || line.op == Op::Name || line.op == Op::MemberName) return false;
    uint32_t& use = line.words[line.uses[below(line.uses.size())]];
    use = substitute(use, at);
    return true;
  }

  bool retarget(size_t at) { return lines_[at].op >= Op::Phi && lines_[at].op <= Op::Switch && swapId(at); }

  bool changeOpcode(size_t at) {
    Line& line = lines_[at];
    const grammar::OpInfo* old = grammar::findOp(static_cast<uint32_t>(line.op));
    if (!old) return false;
    const bool staysInClass = !oneIn(4);
    std::vector<Op> candidates;
    for (uint32_t opcode = 0; opcode < kCoreOpcodes; ++opcode) {
      const grammar::OpInfo* info = grammar::findOp(opcode);
      if (!info || info == old || (staysInClass && info->opClass != old->opClass)) continue;
      if (haveOneShape(*info, *old)) candidates.push_back(static_cast<Op>(opcode));
    }
    if (candidates.empty()) return false;
    line.op = candidates[below(candidates.size())];
    return true;
  }

  bool changeLiteral(size_t at) {
    Line& line = lines_[at];
    if (line.literals.empty()) return false;
    uint32_t& word = line.words[line.literals[below(line.literals.size())]];
    word = oneIn(3) ? word + static_cast<uint32_t>(below(9)) - 4 : kEdgeWords[below(std::size(kEdgeWords))];
    return true;
  }

  bool isFrame(size_t at) const {
    const Op op = lines_[at].op;
    return op == Op::Function || op == Op::FunctionEnd || op == Op::Label || isExit(at);
  }
  bool isExit(size_t at) const { return lines_[at].op >= Op::Branch && lines_[at].op <= Op::Unreachable; }

  bool remove(size_t at) {
    if (isFrame(at) && !oneIn(16)) return false;
    const uint32_t id = lines_[at].result;
    const uint32_t heir = id == 0 ? 0 : substitute(id, at);
    lines_.erase(lines_.begin() + at);
    for (Line& line : lines_) {
      for (const size_t use : line.uses) line.words[use] = line.words[use] == id ? heir : line.words[use];
    }
    return true;
  }

  bool duplicate(size_t at) {
    if (isFrame(at) && !oneIn(16)) return false;
    Line copy = lines_[at];
    if (copy.result != 0) copy.result = copy.words[copy.type != 0 ? 1 : 0] = bound_++;
    lines_.insert(lines_.begin() + std::max(at + 1, near(at)), std::move(copy));
    return true;
  }

  bool move(size_t at) {
    if (isFrame(at) && !oneIn(16)) return false;
    const size_t place = near(at);
    Line line = std::move(lines_[at]);
    lines_.erase(lines_.begin() + at);
    lines_.insert(lines_.begin() + place, std::move(line));
    return true;
  }

  /// Drops or repeats the last operand of a list, or its last pair.
  bool resize(size_t at) {
    Line& line = lines_[at];
    const grammar::OpInfo* info = grammar::findOp(static_cast<uint32_t>(line.op));
    if (!info || info->operands.count == 0) return false;
    if (grammar::operands(info->operands).back().repeat == grammar::Repeat::One) return false;
    const size_t count = line.op == Op::Phi || line.op == Op::Switch ? 2 : 1;
    if (line.words.size() < count + 2 && (line.words.size() < count || line.result != 0)) return false;
    if (oneIn(2)) {
      for (size_t i = 0; i < count; ++i) line.words.push_back(uint32_t{line.words[line.words.size() - count]});
      return true;
    }
    const size_t size = line.words.size() - count;
    if (line.result != 0 && size < 2) return false;
    line.words.resize(size);
    for (auto* places : {&line.uses, &line.literals})
      std::erase_if(*places, [&](size_t place) { return place >= size; });
    return true;
  }

  /// Ends a block in another way, which is how unreachable code comes about.
  bool changeExit(size_t at) {
    if (!isExit(at)) return false;
    const auto other = below(lines_.size());
    const auto exit = std::find_if(lines_.begin() + other, lines_.end(), [](const Line& line) {
      return line.op == Op::Branch || line.op == Op::BranchConditional || line.op == Op::ReturnValue;
    });
    lines_[at] = exit == lines_.end() || oneIn(2) ? Line{oneIn(2) ? Op::Return : Op::Unreachable} : *exit;
    return true;
  }

  std::vector<Line> lines_;
  uint32_t& bound_;
  spvrun::Random& random_;
};

}  // namespace

std::vector<uint32_t> mutate(std::span<const uint32_t> module, uint64_t seed) {
  spvrun::Random random(seed, 0);
  std::vector<uint32_t> words(module.begin(), module.end());
  if (words.size() < kModuleHeaderWords) return words;
  words[kGeneratorWord] = static_cast<uint32_t>(random.below(uint64_t{1} << 32));
  std::vector<Line> lines = parse(module);
  if (lines.empty() || random.below(32) == 0) {
    words[random.below(words.size())] ^= 1U << random.below(32);
    return words;
  }
  Mutator mutator(std::move(lines), words[kBoundWord], random);
  for (uint64_t count = 1 + random.below(1 + random.below(4)); count > 0; --count) mutator.mutateOnce();
  words.resize(kModuleHeaderWords);
  mutator.appendTo(words);
  return words;
}

}  // namespace spvopt::fuzz
