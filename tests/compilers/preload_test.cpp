// libspvopt-khronos within the unchanged compilers.
#include <spirv-tools/libspirv.h>

#include <future>
#include <shaderc/shaderc.hpp>

#include "compilers/sources.hpp"

namespace spvopt::test {
namespace {

struct PreloadSandbox : CompilerSandbox {
  /// LD_PRELOAD splits its value at blanks, which the build folder may have.
  const std::string preload = "LD_LIBRARY_PATH=" + shellQuoted(buildPath("")) + " LD_PRELOAD=libspvopt-khronos.so ";
};

TEST_CASE_METHOD(PreloadSandbox, "preloaded, the compilers optimize GLSL as the alias does") {
  const std::string level = GENERATE("-O", "-Os");
  succeed(glslc + " a.comp -o plain.spv && " + preload + glslc + " a.comp -o out.spv " + level);
  CHECK(read("out.spv") == byAlias("--strip-debug " + level, "plain.spv"));
  checkSameResults("plain.spv", "out.spv");

  succeed(glslang + " -V a.comp -o plain.spv && " + preload + glslang + " -V a.comp -o out.spv " + level);
  CHECK(read("out.spv") == byAlias(level, "plain.spv"));
}

TEST_CASE_METHOD(PreloadSandbox, "preloaded, the compilers legalize HLSL") {
  const std::string command =
      GENERATE_COPY(glslc + " -fshader-stage=frag", glslang + " -V -e main") + GENERATE("", " -O") + " b.frag.hlsl";
  succeed(command + " -o theirs.spv");
  const CommandResult result = succeed("SPV_OPT_FLAGS=--time-report " + preload + command + " -o ours.spv");
  checkLegalizedByUs(result.err);
  checkSameResults("theirs.spv", "ours.spv");
}

TEST_CASE_METHOD(PreloadSandbox, "glslc's options and SPV_OPT_FLAGS reach our passes") {
  const std::string command = preload + glslc + " -O -S a.comp -o -";
  CHECK(countLines(succeed(command).out, "Binding 1") == 0);
  CHECK(countLines(succeed(command + " -fpreserve-bindings").out, "Binding 1") == 1);
  CHECK(countLines(succeed("SPV_OPT_FLAGS=--preserve-bindings " + command).out, "Binding 1") == 1);

  const CommandResult refused = run("SPV_OPT_FLAGS=--mem2rag " + preload + glslc + " -O a.comp -o out.spv");
  CHECK(refused.status != 0);
  CHECK_THAT(refused.err, hasText("SPV_OPT_FLAGS: unknown flag '--mem2rag'"));
  CHECK(!exists("out.spv"));
}

TEST_CASE_METHOD(PreloadSandbox, "the real spirv-opt runs our passes and its own when the library is preloaded") {
  const std::string flags = "--relax-float-ops -O --convert-relaxed-to-half";
  const std::string command = preload + shellQuoted(realSpirvOptPath()) + " " + flags + " in.spv -o -";
  CHECK(succeed(command).out == byAlias(flags, "in.spv"));
}

TEST_CASE_METHOD(PreloadSandbox, "a second copy of SPIRV-Tools is refused, unless it has the same version") {
  const std::string version = spvSoftwareVersionString();
  succeed("sed s/libSPIRV-Tools.so/libSPIRV-Other.so/ " + shellQuoted(SPVOPT_REAL_TOOLS) + " >same.so && sed s/" +
          version + "/X" + version.substr(1) + "/g same.so >other.so");
  const auto compileWith = [&](const std::string& copy) {
    return run(preload + "LD_PRELOAD=libspvopt-khronos.so:./" + copy + " " + glslc + " -O a.comp -o out.spv");
  };
  CHECK_THAT(compileWith("other.so").err, hasText("has a SPIRV-Tools of its own"));
  CHECK(!exists("out.spv"));
  CHECK(compileWith("same.so").status == 0);
}

/// A function that we lack would hand our Optimizer to the real library, or link the real one with it.
TEST_CASE_METHOD(PreloadSandbox, "the library exports the whole interface of the real one, and nothing else") {
  const auto symbolsOf = [&](const std::string& library) {
    return "nm -DC --defined-only --format=just-symbols " + shellQuoted(library) + " | sort -u";
  };
  const std::string theirs = symbolsOf(SPVOPT_REAL_OPTIMIZER) +
                             " | grep -E '^(spvtools::(Optimizer::|Create.*Pass)|spvOptimizer)' | grep -v 'opt::Pass'";
  CHECK(succeed(symbolsOf(buildPath("libspvopt-khronos.so"))).out == succeed(theirs).out);
}

TEST_CASE_METHOD(CompilerSandbox, "linked ahead of shaderc, the library serves compiles on many threads") {
  succeed(glslc + " a.comp -o plain.spv");
  const std::string expected = byAlias("--strip-debug -O", "plain.spv");

  const shaderc::Compiler compiler;
  const auto compile = [&] {
    shaderc::CompileOptions options;
    options.SetOptimizationLevel(shaderc_optimization_level_performance);
    const auto result = compiler.CompileGlslToSpv(kGlsl, shaderc_compute_shader, "a.comp", options);
    return std::string(asBytes(Words(result.begin(), result.end())));
  };
  std::vector<std::future<std::string>> results(8);
  for (auto& result : results) result = std::async(std::launch::async, compile);
  for (auto& result : results) CHECK(result.get() == expected);
}

}  // namespace
}  // namespace spvopt::test
