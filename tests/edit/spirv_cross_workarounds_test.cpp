#include "binary/reader.hpp"
#include "support/catch.hpp"
#include "support/modules.hpp"

namespace spvopt::test {
namespace {

TEST_CASE("a phi that is an index follows the phis that load through it", "[translators]") {
  const auto module = readModule(optimized(compileGlsl(R"(#version 450
    layout(binding = 0) buffer Data { float result, terms[]; };
    void main() {
      float sum = 0;
      for (uint j = 0; sum < 1000; j += 2) sum += terms[j];
      result = sum;
    })")));
  std::vector<Op> phiTypes;
  for (const Block* block : (*module->functions())->blocks()) {
    for (const Instruction* phi : block->phis()) phiTypes.push_back(phi->type()->op());
  }
  CHECK(phiTypes == std::vector{Op::TypeFloat, Op::TypeInt});
}

}  // namespace
}  // namespace spvopt::test
