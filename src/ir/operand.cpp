#include "ir/instruction.hpp"

#include "ir/error.hpp"

namespace spvopt {

void Operands::fail() { throw MalformedModule("an instruction has too few operands"); }

std::string decodeString(Operands operands) {
  std::string text;
  for (const Operand& operand : operands) {
    if (!operand.isLiteral()) break;
    for (int shift = 0; shift < 32; shift += 8) {
      const auto letter = static_cast<char>(operand.word() >> shift);
      if (letter == '\0') return text;
      text += letter;
    }
  }
  return text;
}

std::vector<Operand> encodeString(std::string_view text) {
  std::vector<Operand> operands;
  for (std::size_t start = 0; start <= text.size(); start += 4) {
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < 4 && start + i < text.size(); ++i) {
      word |= std::uint32_t{static_cast<unsigned char>(text[start + i])} << (8 * i);
    }
    operands.emplace_back(Literal(word));
  }
  return operands;
}

}  // namespace spvopt
