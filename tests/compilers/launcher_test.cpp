// spv-launch must leave what the compiler would have left, with our module in place of the compiler's.
#include "compilers/sources.hpp"

namespace spvopt::test {
namespace {

struct LauncherSandbox : CompilerSandbox {
  LauncherSandbox() {
    write("in clude.glsl", kGlsl.substr(kGlsl.find('\n')));
    write("c.comp", "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"in clude.glsl\"\n");
    write("bad.comp", "#version 450\nvoid main() { oops; }\n");
  }

  /// Runs the command in a new folder. Returns its status, its messages, and its files, with the lines of text among
  /// them that do not depend on the optimizer.
  std::string traceOf(const std::string& command) const {
    return succeed("rm -rf run && mkdir run && cd run && { " + command + R"sh( 2>&1 >stdout; echo "status $?"; }
      for file in *; do
        echo "== $file"
        grep -qaP '\x03\x02#\x07|^; SPIR-V' "./$file" || sed -E '/^\s*0x.*,$/d; s/0x[0-9a-f]{8}(,0x[0-9a-f]{8})*/N/' "./$file"
      done)sh")
        .out;
  }
};

TEST_CASE_METHOD(LauncherSandbox, "the launcher optimizes as the alias does") {
  succeed(glslc + " a.comp -o plain.spv && " + glslc + " -g a.comp -o debug.spv");
  const std::string launch = "spv-launch " + glslc;
  succeed(launch + " -O a.comp -o out.spv");
  CHECK(read("out.spv") == byAlias("--strip-debug -O", "plain.spv"));
  checkSameResults("plain.spv", "out.spv");
  CHECK(succeed(launch + " -Os -g a.comp -o -").out == byAlias("-Os", "debug.spv"));
  CHECK(succeed(launch + " -O -fpreserve-bindings -fshader-stage=comp - -o - <a.comp").out ==
        byAlias("--strip-debug -O --preserve-bindings", "plain.spv"));
  CHECK(succeed("SPV_OPT_FLAGS=--relax-float-ops " + launch + " -O a.comp -o -").out ==
        byAlias("--strip-debug -O --relax-float-ops", "plain.spv"));
  CHECK(succeed(launch + " -O -O0 a.comp -o -").out == read("plain.spv"));

  succeed(glslang + " -V a.comp -o plain.spv && spv-launch " + glslang + " -V -Os a.comp");
  CHECK(read("comp.spv") == byAlias("-Os", "plain.spv"));
}

TEST_CASE_METHOD(LauncherSandbox, "the launcher makes HLSL legal") {
  const std::string command =
      GENERATE_COPY(glslc + " -O -fshader-stage=frag", glslang + " -V -e main") + " b.frag.hlsl";
  succeed(command + " -o theirs.spv && spv-launch " + command + " -o ours.spv");
  checkSameResults("theirs.spv", "ours.spv");
}

TEST_CASE_METHOD(LauncherSandbox, "the launcher does glslang's legalization, also where no level is asked for") {
  const std::string command = glslang + " -V -e main b.frag.hlsl";
  succeed(command + " -Od -o illegal.spv");
  const CommandResult result = succeed("SPV_OPT_FLAGS=--time-report spv-launch " + command + " -o out.spv");
  checkLegalizedByUs(result.err);
  CHECK(read("out.spv") == byAlias("--legalize-hlsl", "illegal.spv"));
}

TEST_CASE_METHOD(LauncherSandbox, "every format holds the optimized module") {
  const std::string launchGlslc = "spv-launch " + glslc + " -O a.comp -o out";
  const std::string launchGlslang = "spv-launch " + glslang + " -V -Os a.comp -o out";
  const auto moduleOf = [&](const std::string& command) {
    return succeed(command + " >/dev/null && spv-opt -O0 --compact-ids out -S -o - | grep -v '^;'").out;
  };
  const std::string fromGlslc = moduleOf(launchGlslc);
  for (const char* format : {" -mfmt=c", " -mfmt=num", " -S"}) CHECK(moduleOf(launchGlslc + format) == fromGlslc);
  const std::string fromGlslang = moduleOf(launchGlslang);
  for (const char* format : {" -x", " --vn name", " --vn k0x07230203"})
    CHECK(moduleOf(launchGlslang + format) == fromGlslang);
}

TEST_CASE_METHOD(LauncherSandbox, "the launcher leaves the files and messages that glslc does") {
  const std::string command =
      glslc + " -O " +
      GENERATE("../c.comp", "../c.comp -MD", "-c ../a.comp ../bad.comp ../c.comp -MD", "-S ../c.comp -MD",
               "../c.comp -o 'o ut' -MD -MF rules", "../c.comp -oout -MD -MT target", "../c.comp -M",
               "../c.comp -mfmt=c -o -", "../a.comp ../c.comp -o out", "../missing.comp", "../a.comp -o");
  INFO(command);
  CHECK(traceOf("spv-launch " + command) == traceOf(command));
}

TEST_CASE_METHOD(LauncherSandbox, "the launcher leaves the files and messages that glslang does") {
  const std::string command =
      glslang + " -V -Os " +
      GENERATE("../c.comp --depfile rules", "../c.comp -o 'o ut' --depfile rules", "../c.comp --vn name -o out.h",
               "../bad.comp -o out", "-e main ../b.frag.hlsl", "-D -e main ../bad.comp");
  INFO(command);
  CHECK(traceOf("spv-launch " + command) == traceOf(command));
}

TEST_CASE_METHOD(LauncherSandbox, "under a compiler's name the launcher finds that compiler") {
  const std::string expected = succeed("spv-launch " + glslc + " -O a.comp -o -").out;
  const std::string names = shellQuoted(buildPath("compilers"));
  const std::string command = " " + names + "/glslc -O a.comp -o -";
  succeed("mkdir -p sdk/bin && ln -s " + glslc + " sdk/bin/glslc");
  CHECK(succeed("PATH=" + names + ":sdk/bin" + command).out == expected);
  CHECK(succeed("PATH=" + names + " VULKAN_SDK=sdk" + command).out == expected);
  CHECK(succeed("PATH=" + names + " SPV_OPT_GLSLC=" + glslc + command).out == expected);
  CHECK_THAT(run("PATH=" + names + " VULKAN_SDK=none" + command).err, hasText("found no glslc"));
  CHECK_THAT(run("SPV_OPT_GLSLC=" + names + "/glslc" + command).err, hasText("started the launcher again"));
}

TEST_CASE_METHOD(LauncherSandbox, "a launch that fails says why and leaves no unoptimized module") {
  const auto checkFailure = [&](const std::string& command, const std::string& message) {
    const CommandResult result = run(command);
    INFO(command);
    CHECK(result.status == 1);
    CHECK_THAT(result.err, hasText("spv-launch: error: ") && hasText(message));
  };
  const std::string launch = "SPV_OPT_FLAGS=--max-id-bound=5 spv-launch ";
  write("out.spv", "old");
  checkFailure(launch + glslc + " -O a.comp -o out.spv", "id bound");
  checkFailure(launch + glslang + " -V -Os a.comp -o out.spv", "id bound");
  CHECK(read("out.spv") == "old");
  checkFailure(launch + glslang + " -V -Os a.comp", "id bound");
  CHECK(!exists("comp.spv"));

  checkFailure("spv-launch " + glslc + " -O a.comp -o none/out.spv", "none/out.spv");
  checkFailure("spv-launch ./none/glslc -O a.comp", "cannot run");
  checkFailure("spv-launch dxc", "neither glslc nor glslang");
  checkFailure("spv-launch", "Usage");
}

}  // namespace
}  // namespace spvopt::test
