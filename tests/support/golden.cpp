#include "support/golden.hpp"

#include <cstdlib>
#include <map>
#include <sstream>

#include "driver/files/files.hpp"
#include "support/catch.hpp"

namespace spvopt::test {
namespace {

/// Renumbers the ids in "%12" and in the names that the disassembler makes of them, such as "%_struct_12".
class Renumbering {
 public:
  std::string apply(const std::string& word) {
    if (!word.starts_with('%')) return word;
    const size_t structName = word.find("_struct_");
    const size_t start = structName == word.npos ? 1 : structName + std::string_view("_struct_").size();
    const std::string digits = word.substr(start, word.find_first_not_of("0123456789", start) - start);
    if (digits.empty()) return word;
    const size_t number = numbers_.emplace(digits, numbers_.size() + 1).first->second;
    return word.substr(0, start) + std::to_string(number) + word.substr(start + digits.size());
  }

 private:
  std::map<std::string, size_t> numbers_;
};

}  // namespace

std::string goldenText(const Words& words) {
  std::istringstream lines(disassemble(words));
  Renumbering ids;
  std::string text;
  for (std::string line; std::getline(lines, line);) {
    const bool isFunction = line.find("= OpFunction ") != line.npos;
    if (text.empty() && !isFunction) continue;
    const bool isOuter = isFunction || line.ends_with("= OpLabel") || line.ends_with("OpFunctionEnd");
    std::istringstream lineWords(line);
    const char* separator = isOuter ? "" : "  ";
    for (std::string word; lineWords >> word; separator = " ") text += separator + ids.apply(word);
    text += '\n';
  }
  return text;
}

void checkGolden(const std::string& path, const std::string& text) {
  if (std::getenv("SPVOPT_UPDATE_GOLDEN") != nullptr) writeFile(path, text);
  INFO("if the new output is right, store it with tools/test.sh --update");
  CHECK(text == readFile(path));
}

}  // namespace spvopt::test
