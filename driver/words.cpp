#include "driver/words.hpp"

#include <bit>

#include "binary/reader.hpp"

namespace spvopt {
namespace {

constexpr size_t kVersionWord = 1;
constexpr size_t kIdBoundWord = 3;

constexpr uint32_t reverseBytes(uint32_t word) {
  return std::rotl(word & 0xFF00FF00U, 8) | std::rotr(word & 0x00FF00FFU, 8);
}

}  // namespace

ModuleSize& ModuleSize::operator+=(const ModuleSize& other) {
  for (const ModuleSizeField& field : kModuleSizeFields) this->*field.count += other.*field.count;
  return *this;
}

ModuleSize measure(std::span<const uint32_t> words) {
  ModuleSize size{.bytes = words.size_bytes()};
  forEachEncodedInstruction(words, [&](Op op, std::span<const uint32_t> /*operands*/) {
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
  const size_t end = forEachEncodedInstruction(words, [&](Op op, std::span<const uint32_t> /*operands*/) {
    if (op == Op::EntryPoint || op == Op::Function) expectsCode = true;
    if (op == Op::MemoryModel || op == Op::FunctionEnd) expectsCode = false;
  });
  return end > words.size() || (end == words.size() && expectsCode);
}

bool hasWholeInstructions(std::span<const uint32_t> words) {
  return forEachEncodedInstruction(words, [](Op, std::span<const uint32_t>) {}) == words.size();
}

uint32_t versionOf(std::span<const uint32_t> words) {
  return words.size() < kModuleHeaderWords ? 0 : words[kVersionWord];
}

uint32_t idBound(std::span<const uint32_t> words) {
  return words.size() < kModuleHeaderWords ? 0 : words[kIdBoundWord];
}

bool hasForeignByteOrder(std::span<const uint32_t> words) {
  return !words.empty() && reverseBytes(words[0]) == kMagicNumber;
}

void swapByteOrder(std::span<uint32_t> words) {
  for (uint32_t& word : words) word = reverseBytes(word);
}

}  // namespace spvopt
