// A failure names its module, and one of the second module alone is a difference.
#include "spv-run/compare/blame.hpp"

#include "driver/words.hpp"
#include "support/catch.hpp"
#include "support/execution.hpp"
#include "support/sandbox.hpp"

namespace spvopt::test {
namespace {

using spvrun::Side;
using spvrun::Verdict;

Words kernel(const std::string& declarations, const std::string& body = "") {
  return compileGlsl(R"(#version 460
      #extension GL_EXT_buffer_reference_uvec2 : require
      layout(buffer_reference) buffer Cell { uint value; };
      layout(binding = 0) buffer Out { uint result; };
      )" + declarations +
                     "\nvoid main() { result = 77; " + body + " }");
}

TEST_CASE("a module that the device refuses is named", "[spv-run]") {
  const Words good = kernel("");
  const Words tooWide = kernel("layout(set = 40, binding = 0) buffer Far { uint far; };", "far = 1;");
  const RunLine run(GENERATE("seeded", "buffer=40:0=u32"));

  const spvrun::Comparison second = compareRuns(good, tooWide, run);
  CHECK(second.verdict == Verdict::Different);
  CHECK(second.failed == Side::Second);
  CHECK_THAT(second.detail, hasText("only the second module fails: storage buffer 40:0 'Far' is beyond the device's"));

  for (const Words& other : {good, tooWide}) {
    const spvrun::Comparison first = compareRuns(tooWide, other, run);
    CHECK(first.verdict == Verdict::CouldNotRun);
    CHECK(first.failed == Side::First);
    CHECK_THAT(first.detail, hasText("the first module fails: "));
  }
}

TEST_CASE("a failure under another specialization is a difference", "[spv-run]") {
  const std::string size = "layout(constant_id = 0) const uint size = 2;";
  const Words sizedBySpec = kernel(size + "layout(binding = 1) uniform U { vec4 rows[size == 2 ? 1 : 1 << 20]; };",
                                   "if (size == 9) result = uint(rows[0].x);");
  const spvrun::Comparison result = compareRuns(kernel(size), sizedBySpec, RunLine("seeded"));
  CHECK(result.verdict == Verdict::Different);
  CHECK_THAT(result.detail, hasText("only the second module fails: uniform buffer 0:1"));
  CHECK_THAT(result.detail, hasText("with --spec 0=1"));
}

TEST_CASE("a failure whose module is known needs no second run", "[spv-run]") {
  // After a hang the device is lost, so the first module could not be tried alone.
  const Side side = GENERATE(Side::First, Side::Second);
  int runs = 0;
  const spvrun::Comparison result = spvrun::compareOrBlame([&](Side) {
    ++runs;
    return spvrun::onBehalfOf(side, []() -> spvrun::Comparison { throw spvrun::RunError("it hangs"); });
  });
  CHECK(runs == 1);
  CHECK(result.failed == side);
  CHECK(result.verdict == (side == Side::First ? Verdict::CouldNotRun : Verdict::Different));
}

TEST_CASE("spv-run names the file that crashes or is not valid", "[spv-run]") {
  const Sandbox box;
  box.write("good.spv", asBytes(kernel("")));
  box.write("wild.spv", asBytes(kernel("", "Cell(uvec2(result * 16, 0)).value = 1;")));
  box.write("invalid.spvasm", "OpCapability Shader\n");
  const auto outcome = [&](const std::string& arguments) {
    const CommandResult result = box.run("spv-run " + arguments);
    return std::to_string(result.status) + " " + result.out + result.err;
  };
  CHECK_THAT(outcome("--compare good.spv wild.spv"),
             hasText("1 different: wild.spv: only the second module fails: the run crashed"));
  CHECK_THAT(outcome("--compare wild.spv good.spv"),
             hasText("2 could not run: wild.spv: the first module fails: the run crashed"));
  CHECK_THAT(outcome("--compare good.spv invalid.spvasm"),
             hasText("1 different: invalid.spvasm: only the second module fails: not valid"));
  CHECK_THAT(outcome("--compare invalid.spvasm good.spv"),
             hasText("2 could not run: invalid.spvasm: the first module fails: not valid"));
  CHECK_THAT(outcome("--compare wild.spv invalid.spvasm"), hasText("2 could not run: wild.spv: "));
  CHECK_THAT(outcome("--compare good.spv absent.spv"), hasText("2 could not run: cannot read 'absent.spv'"));
  CHECK_THAT(outcome("wild.spv -b 0=u32"), hasText("2 error: wild.spv: the run crashed"));
}

}  // namespace
}  // namespace spvopt::test
