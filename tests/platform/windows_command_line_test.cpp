#include "platform/windows/command_line.hpp"
#include "support/catch.hpp"

namespace spvopt::platform {
namespace {

using Arguments = std::vector<std::string>;

TEST_CASE("a Windows command line is split as Microsoft's C library does", "[platform]") {
  CHECK(splitCommandLine(R"(p "a b c" d e)") == Arguments{"p", "a b c", "d", "e"});
  CHECK(splitCommandLine(R"(p "ab\"c" "\\" d)") == Arguments{"p", "ab\"c", "\\", "d"});
  CHECK(splitCommandLine(R"(p a\\\b d"e f"g h)") == Arguments{"p", R"(a\\\b)", "de fg", "h"});
  CHECK(splitCommandLine(R"(p a\\\"b c d)") == Arguments{"p", R"(a\"b)", "c", "d"});
  CHECK(splitCommandLine(R"(p a\\\\"b c" d e)") == Arguments{"p", R"(a\\b c)", "d", "e"});
  CHECK(splitCommandLine(R"(p a"b"" c d)") == Arguments{"p", "ab\" c d"});
  CHECK(splitCommandLine("p \t \"\" out\\ ") == Arguments{"p", "", "out\\"});
  CHECK(splitCommandLine(R"("C:\a b\"p.exe x)") == Arguments{R"(C:\a b\p.exe)", "x"});
  CHECK(splitCommandLine("") == Arguments{""});
}

TEST_CASE("every short argument survives a Windows command line", "[platform]") {
  Arguments arguments{R"(C:\Program Files\é.exe)", ""};
  for (size_t i = 1; arguments[i].size() < 5; ++i) {
    for (const char c : {'a', ' ', '\t', '"', '\\'}) arguments.push_back(arguments[i] + c);
  }
  CHECK(splitCommandLine(joinCommandLine(arguments)) == arguments);
}

}  // namespace
}  // namespace spvopt::platform
