#include "binary/reader.hpp"
#include "binary/writer.hpp"
#include "driver/pass_manager/function_variants.hpp"
#include "driver/pass_manager/pass_manager.hpp"
#include "driver/pass_manager/pipeline.hpp"
#include "edit/defragment.hpp"
#include "edit/pass_hooks.hpp"
#include "passes/context.hpp"
#include "support/catch.hpp"
#include "support/shader_case.hpp"

namespace spvopt::test {
namespace {

/// Does to every function, after every pass, what the pipeline only does to a large one.
struct Relocator final : PassObserver {
  void afterPass(std::string_view /*pass*/, const Function* function) override {
    if (function) function->module().relocate(const_cast<Function&>(*function));
  }
};

Words optimizedWith(const Words& input, PassObserver* observer) {
  const auto module = readModule(input);
  prepareForPasses(*module);
  PassContext context;
  PassManager passes(context, observer, nullptr);
  optimizeForSpeed(passes, *module);
  prepareForWriting(*module);
  return writeModule(*module);
}

TEST_CASE("moving functions in memory changes no output", "[ir]") {
  Relocator relocator;
  for (const std::string& name : shaderNames()) {
    INFO(name);
    const Words input = loadShader(name).input;
    if (hasFunctionVariants(*readModule(input))) continue;
    CHECK((optimizedWith(input, &relocator) == optimizedWith(input, nullptr)));
  }
}

TEST_CASE("a function is defragmented if it is large and scattered", "[ir]") {
  const auto isMoved = [](int instructions, int unusedBetween) {
    Module module;
    Function& function = *module.allocate(Op::Function, 0, 0)->asFunction();
    Block* entry = function.addBlock();
    for (int i = 0; i < instructions; ++i) {
      entry->append(module.create(Op::Nop, nullptr, {}));
      for (int gap = 0; gap < unusedBetween; ++gap) module.create(Op::Nop, nullptr, {});
    }
    defragment(function);
    CHECK(function.instructionCount() == static_cast<uint32_t>(instructions));
    return function.entry() != entry;
  };
  CHECK(isMoved(70000, 4));
  CHECK_FALSE(isMoved(70000, 0));
  CHECK_FALSE(isMoved(1000, 4));
}

}  // namespace
}  // namespace spvopt::test
