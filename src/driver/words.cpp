#include "driver/words.hpp"

#include "binary/reader.hpp"

namespace spvopt {
namespace {

constexpr size_t kHeaderWords = 5;
constexpr size_t kIdBoundWord = 3;

/// Returns the position at which it stopped, which is past the end if the last instruction is not whole.
template <typename Visitor>
size_t forEachOpcode(std::span<const uint32_t> words, Visitor visit) {
  size_t position = kHeaderWords;
  for (; position < words.size() && words[position] >> 16 != 0; position += words[position] >> 16) {
    visit(static_cast<Op>(words[position] & 0xFFFF));
  }
  return position;
}

}  // namespace

ModuleSize& ModuleSize::operator+=(const ModuleSize& other) {
  for (const ModuleSizeField& field : kModuleSizeFields) this->*field.count += other.*field.count;
  return *this;
}

ModuleSize measure(std::span<const uint32_t> words) {
  ModuleSize size{.bytes = words.size_bytes()};
  forEachOpcode(words, [&](Op op) {
    size.functions += op == Op::Function;
    if (size.functions == 0 || op == Op::Line || op == Op::NoLine) return;
    ++size.instructions;
    size.blocks += op == Op::Label;
    size.localVariables += op == Op::Variable;
    size.calls += op == Op::FunctionCall;
  });
  return size;
}

bool isCutOff(std::span<const uint32_t> words) {
  bool expectsCode = true;
  const size_t end = forEachOpcode(words, [&](Op op) {
    if (op == Op::EntryPoint || op == Op::Function) expectsCode = true;
    if (op == Op::MemoryModel || op == Op::FunctionEnd) expectsCode = false;
  });
  return end > words.size() || (end == words.size() && expectsCode);
}

uint32_t idBound(std::span<const uint32_t> words) { return words.size() < kHeaderWords ? 0 : words[kIdBoundWord]; }

bool hasForeignByteOrder(std::span<const uint32_t> words) {
  return !words.empty() && __builtin_bswap32(words[0]) == kMagicNumber;
}

void swapByteOrder(std::span<uint32_t> words) {
  for (uint32_t& word : words) word = __builtin_bswap32(word);
}

}  // namespace spvopt
