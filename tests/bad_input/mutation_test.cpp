// A short run of the fuzz targets that needs no libFuzzer, and is the same each time.

#include <algorithm>

#include "driver/words.hpp"
#include "fuzz/mutator.hpp"
#include "fuzz/targets.hpp"
#include "support/catch.hpp"
#include "support/shader_case.hpp"

namespace spvopt::test {
namespace {

TEST_CASE("mutants of the shaders are optimized or refused", "[mutation]") {
  constexpr uint64_t kMutantsPerShader = 12;
  constexpr size_t kMostWords = 2000;
  std::vector<fuzz::Fate> fates;
  for (const std::string& name : shaderNames()) {
    const Words original = loadShader(name).input;
    if (original.size() > kMostWords) continue;
    for (uint64_t count = 0; count < kMutantsPerShader; ++count) {
      const uint64_t seed = original.size() * kMutantsPerShader + count;
      INFO(name + ", seed " + std::to_string(seed));
      CHECK_NOTHROW(fates.push_back(fuzz::runPipeline(fuzz::mutate(original, seed))));
    }
  }
  // A mutator that broke everything, or nothing, would test little.
  const auto share = [&](fuzz::Fate fate) { return 100 * std::count(fates.begin(), fates.end(), fate) / fates.size(); };
  CHECK(share(fuzz::Fate::Refused) >= 15);
  CHECK(share(fuzz::Fate::Optimized) >= 15);
}

/// `module` with the last `count` words of the instruction at `start` gone.
Words shortened(Words module, size_t start, uint32_t count) {
  const auto end = module.begin() + start + (module[start] >> 16);
  module[start] -= count << 16;
  module.erase(end - count, end);
  return module;
}

// No grammar tells the reader how many operands a non-semantic instruction has.
TEST_CASE("debug instructions that lack operands are optimized or refused", "[mutation]") {
  constexpr uint32_t kWordsUpToOpcode = 5;
  const Words original = compileGlsl(R"(#version 450
layout(binding = 0) buffer Data { uint data[]; };
uint total;
uint twice(uint x) { uint y = x + x; return y; }
void main() { total = twice(data[0]); data[1] = total; })",
                                     "comp", "-gV");
  size_t refusals = 0;
  for (size_t start = kModuleHeaderWords; start < original.size(); start += original[start] >> 16) {
    if (static_cast<Op>(original[start] & 0xFFFF) != Op::ExtInst) continue;
    for (uint32_t count = 1; count + kWordsUpToOpcode <= original[start] >> 16; ++count) {
      try {
        optimized(shortened(original, start, count), "--skip-validation");
      } catch (const std::exception& error) {
        CHECK_THAT(error.what(), hasText("malformed module"));
        ++refusals;
      }
    }
  }
  CHECK(refusals > 0);
}

TEST_CASE("text that is cut off or has a wrong character is read or refused", "[mutation]") {
  const std::string assembly =
      "; Version: 1.3\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n%1 = OpString \"a\"";
  const std::string listing = "/* a */ const uint32_t s[] = {0x07230203, 0x00010000, 0, 1, 0, 0x0003000e, 0, 1};";
  for (const std::string& text :
       {assembly, listing, std::string("&2x2xf16=1,-2.5e1,..."), std::string("u64=7,-1,.5")}) {
    for (size_t at = 0; at < text.size(); ++at) {
      for (const std::string& changed : {text.substr(0, at), std::string(text).replace(at, 1, 1, "\xff\0x9"[at % 4])}) {
        INFO(changed);
        CHECK_NOTHROW(fuzz::runTextInput(changed));
        CHECK_NOTHROW(fuzz::runNotation(changed));
      }
    }
  }
}

}  // namespace
}  // namespace spvopt::test
