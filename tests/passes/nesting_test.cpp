#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {

TEST_CASE("inlining stops before constructs nest too deeply") {
  constexpr int kFunctions = 150;
  std::string source = "#version 450\nlayout(binding = 0) buffer Data { uint a[]; };\nvoid f0() { ++a[0]; }\n";
  for (int i = 1; i <= kFunctions; ++i) {
    const std::string n = std::to_string(i);
    source.append("void f").append(n).append("() { if (a[").append(n).append("] != 0u) f");
    source.append(std::to_string(i - 1)).append("(); }\n");
  }
  source.append("void main() { f").append(std::to_string(kFunctions)).append("(); }\n");
  const Words output = optimized(compileGlsl(source), "--inline");
  CHECK(countLines(output, "OpFunctionCall") == 1);
}

}  // namespace spvopt::test
