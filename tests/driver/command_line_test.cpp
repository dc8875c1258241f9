

#include "driver/flags/flags.hpp"
#include "driver/flags/spirv_opt_flags.hpp"
#include "driver/pass_manager/pass_table.hpp"
#include "driver/sample.hpp"
#include "support/paths.hpp"

namespace spvopt::test {
namespace {

TEST_CASE_METHOD(SampleSandbox, "every way to name the input and output gives the same module", "[cli]") {
  write("flags.cfg", "\xEF\xBB\xBF# A comment\r\n-O   --target-env \"vulkan1.2\" # another\r\n");
  write("шейдер 着色器.spv", read("in.spv"));
  write("-dash", read("in.spv"));
  for (const char* command : {
           "spv-opt in.spv -o out.spv",
           "spv-opt -o out.spv in.spv -O --validate-input --validate-after-all",
           "spv-opt - -o - <in.spv >out.spv",
           "cat in.spv | spv-opt -o - | cat >out.spv",
           "spv-opt in.spv -o /dev/stdout >out.spv",
           "cp in.spv out.spv && spv-opt out.spv -o out.spv",
           "mkfifo pipe && { cat pipe >out.spv & spv-opt in.spv -o pipe; wait; } && test -p pipe",
           "ln -s out.spv link && spv-opt in.spv -o link && test -L link",
           "spv-opt 'шейдер 着色器.spv' -o out.spv",
           "spv-opt -o out.spv -- -dash",
           "spirv-opt -Oconfig=flags.cfg in.spv -o out.spv",
           "SPV_OPT_FLAGS='-O --scalar-block-layout' spirv-opt in.spv -o out.spv",
       }) {
    INFO(command);
    CHECK(succeed("rm -f out.spv; " + std::string(command)).err.empty());
    CHECK(read("out.spv") == optimizedSample());
  }
}

TEST_CASE_METHOD(SampleSandbox, "no pass runs under -O0, or under the alias unless asked", "[cli]") {
  CHECK(succeed("spv-opt -O0 in.spv -o -").out == read("in.spv"));
  CHECK(succeed("spirv-opt in.spv -o -").out == read("in.spv"));
}

TEST_CASE_METHOD(SampleSandbox, "a failure names its cause and leaves the old output whole", "[cli]") {
  write("out.spv", "old");
  write("cut.spv", read("in.spv").substr(0, 120));
  write("loop.cfg", "-Oconfig=loop.cfg");
  Words unknownOpcode = assembleText(kSample);
  unknownOpcode.insert(unknownOpcode.end() - 2, 1 << 16 | 65000);
  write("unknown.spv", asBytes(unknownOpcode));
  const std::pair<const char*, const char*> kCases[] = {
      {"invalid.spv", "error: line 22: Expected int scalar or vector type"},
      {"unknown.spv", "65000"},
      {"cut.spv", "cut off"},
      {"cut.spv --skip-validation", "cut off"},
      {"missing.spv", "cannot read 'missing.spv': No such file"},
      {".", "is a folder"},
      {"", "the input is empty"},
      {"in.spv in.spv", "--out-dir"},
      {"in.spv --mem2rge", "did you mean '--mem2reg'?"},
      {"in.spv --time-repot", "did you mean '--time-report'?"},
      {"in.spv --mem2reg=1", "takes no value"},
      {"in.spv --target-env", "a value must follow"},
      {"in.spv --target-env=vulkan1.22", "unknown target environment"},
      {"in.spv --target-env=vulkan1.0", "Invalid SPIR-V binary version"},
      {"in.spv --max-id-bound=-1", "not a whole number"},
      {"in.spv --max-id-bound=5", "--max-id-bound is 5"},
      {"in.spv --max-local-variables 0 --validate-input", "local variables"},
      {"in.spv -Oconfig=loop.cfg", "cannot be used inside"},
      {"in.spv --report=in.spv", "would take the place"},
  };
  for (const auto& [arguments, message] : kCases) fail("spv-opt -o out.spv " + std::string(arguments), message);
  fail("spv-opt in.spv", "-o FILE");
  CHECK(read("out.spv") == "old");
  succeed("spv-opt --skip-validation invalid.spv -o out.spv");
}

TEST_CASE_METHOD(SampleSandbox, "a write that fails or is killed leaves the old output whole", "[cli]") {
  write("out/old.spv", "old");
  // The limit on file size stands in for a full disk. It would stop the message too, were that written to a file.
  const CommandResult full = run("(ulimit -f 0; spv-opt in.spv -o out/old.spv; echo exit $?) 2>&1 | cat");
  CHECK(full.out == "error: cannot write 'out/old.spv': File too large\nexit 1\n");
  fail("spv-opt in.spv -o /dev/full", "No space left on device");
  fail("spv-opt in.spv -o - >/dev/full", "cannot write standard output");
  fail("spv-opt in.spv -o nowhere/out.spv", "cannot write 'nowhere/out.spv'");
  fail("spv-opt in.spv -o out", "Is a directory");
  // Folders do not refuse root.
  if (run("chmod a-w out && test ! -w out").status == 0) fail("spv-opt in.spv -o out/old.spv", "Permission denied");

  // Opening the pipe returns once the tool has started to read it.
  CHECK(run("chmod u+w out; mkfifo slow; spv-opt slow -o out/old.spv & exec 3>slow; kill -9 $!; wait $!").status ==
        137);
  CHECK(succeed("ls -A out").out == "old.spv\n");
  CHECK(read("out/old.spv") == "old");
  CHECK(succeed("chmod 640 out/old.spv; spv-opt in.spv -o out/old.spv; stat -c %a out/old.spv").out == "640\n");
}

TEST_CASE_METHOD(SampleSandbox, "a report to an open descriptor adds to what is there", "[cli]") {
  for (const std::string report : {"/dev/stdout >>log", "/dev/stderr 2>>log", "/dev/fd/3 3>>log", "link 2>>log"}) {
    INFO(report);
    succeed("ln -sf /dev/stderr link; echo before >log; spv-opt in.spv -o out.spv --report=" + report);
    CHECK(read("log").starts_with("before\n{"));
    CHECK(read("log").ends_with("}\n"));
  }
  run("{ spv-opt invalid.spv -o out.spv --report=/dev/stderr; echo after >&2; } 2>log");
  CHECK(countLines(read("log"), "^(error: line 22|\\{$|after)") == 3);
}

TEST_CASE_METHOD(SampleSandbox, "a report that overfills a non-blocking pipe arrives whole", "[cli]") {
  for (int copy = 0; copy < 100; ++copy) write("many/" + std::to_string(copy) + ".spv", read("in.spv"));
  const std::string nonBlocking = "python3 -c 'import os; os.set_blocking(1, False)'; ";
  // A byte at a time, the reader cannot keep up.
  const CommandResult result = run("{ " + nonBlocking + "spv-opt many --out-dir out --report=-; } | dd bs=1");
  CHECK(countLines(result.out, R"("ok": true)") == 100);
}

TEST_CASE_METHOD(SampleSandbox, "--help lists every flag", "[cli]") {
  const std::string help = succeed("spv-opt --help").out;
  const auto checkListed = [&](std::string_view flag) {
    INFO(std::string(flag));
    CHECK(countLines(help, "^  (-\\w, )?" + std::string(flag) + "[ =,]") == 1);
  };
  for (const Pass& pass : allPasses()) checkListed(pass.flag);
  for (const SpirvOptFlag& row : spirvOptFlags()) checkListed(row.flag);
  for (const OptionFlag& row : passOptionFlags()) checkListed(row.flag);
  for (const OptionFlag& row : entryPointFlags()) checkListed(row.flag);
  for (const OptionFlag& row : validationFlags()) checkListed(row.flag);
  for (const char* flag : {"-O0", "-Oconfig", "-o", "--out-dir", "--report", "--help"}) checkListed(flag);
}

TEST_CASE_METHOD(SampleSandbox, "an input past the size limit is refused", "[cli]") {
  fail("truncate -s 257M big.spv; spv-opt big.spv -o out.spv", "input limit of 256 MiB");
  fail("head -c 257M /dev/zero | spv-opt -o out.spv", "input limit of 256 MiB");
}

TEST_CASE_METHOD(SampleSandbox, "the tool reports what it did", "[cli]") {
  const auto report = [&](const std::string& flag) { return succeed("spv-opt --mem2reg in.spv -o out " + flag).err; };
  CHECK(countLines(report("--stats"), "^instructions +10 +7$") == 1);
  CHECK(countLines(report("--stats"), "^local_variables +1 +0$") == 1);
  CHECK(countLines(report("--time-report"), "^(read|--mem2reg|--dce|write|validate|total) ") == 6);
  CHECK(countLines(report("--print-all"), "^; IR (before the first pass|after --mem2reg on function 'main')$") == 2);
  CHECK(countLines(succeed("spv-opt --list-passes").out, "--flatten-decorations +forwarded|--ssa-rewrite +runs") == 2);
  CHECK_THAT(succeed("spv-opt --help").out, hasText("--out-dir"));
  CHECK(succeed("spv-opt --version").out.starts_with("spv-opt "));
}

TEST_CASE_METHOD(SampleSandbox, "a batch keeps relative paths and goes on past a bad file", "[cli]") {
  write("shaders/a b/deep.frag.spv", read("in.spv"));
  write("shaders/text.spvasm", "; Version: 1.5\n" + kSample);
  write("shaders/bad.spv", read("invalid.spv"));
  write("shaders/notes.txt", "not a shader");
  write("listed one", read("in.spv"));
  write("list", "# A comment\r\nlisted one\r\n\r\n");
  for (const std::string threads : {"1", "4"}) {
    const std::string command =
        "rm -rf shaders/out/a*; spv-opt in.spv shaders/ @list --out-dir shaders/out -j" + threads;
    const CommandResult result = run(command + " --report=report.json");
    CHECK(result.status == 1);
    CHECK(result.err.starts_with("error: shaders/bad.spv: line 22: "));
    CHECK(result.err.ends_with("4 of 5 modules optimized, 1 failed\n"));
    CHECK_FALSE(exists("shaders/out/bad.spv"));
    for (const std::string name : {"in.spv", "a b/deep.frag.spv", "text.spv", "listed one"}) {
      CHECK(read("shaders/out/" + name) == optimizedSample());
    }
  }
  const std::string report = read("report.json");
  CHECK(countLines(report, R"(^  "version": 1,$)") == 1);
  CHECK(countLines(report, R"("ok": true)") == 4);
  CHECK(countLines(report, R"("error": "line 22: )") == 1);
  CHECK(countLines(report, R"("instructions": 7,)") == 4);
  CHECK(countLines(report, R"("name": "validate")") == 4);

  succeed("spv-opt in.spv -S --out-dir text");
  CHECK_THAT(read("text/in.spvasm"), hasText("OpFMul"));
}

TEST_CASE_METHOD(SampleSandbox, "a batch that cannot go right does not start", "[cli]") {
  write("other/in.spv", read("in.spv"));
  write("empty/notes.txt", "");
  fail("spv-opt in.spv other --out-dir out", "'in.spv' and 'other/in.spv' would share the output 'out/in.spv'");
  fail("spv-opt in.spv empty --out-dir out", "holds no .spv");
  fail("spv-opt in.spv -o x --out-dir out", "not both");
  fail("spv-opt @empty/notes.txt --out-dir out", "names no input");
  CHECK_FALSE(exists("out"));
}

TEST_CASE_METHOD(SampleSandbox, "rust-gpu's call works through the alias", "[cli]") {
  const std::string call =
      "spirv-opt --target-env=vulkan1.2 --eliminate-dead-const --strip-debug -O --preserve-bindings "
      "--relax-block-layout --uniform-buffer-standard-layout --scalar-block-layout -o dir/output dir/input";
  write("dir/input", read("in.spv"));
  CHECK(succeed(call).err.empty());
  CHECK(countLines(succeed("spv-opt -O0 dir/output -S -o -").out, "OpName|OpVariable .* Function") == 0);

  write("dir/input", read("invalid.spv"));
  fail(call, "error: line 22: ");
  write("dir/input", "");
  fail(call, "error: line 0: the input is empty");
}

}  // namespace
}  // namespace spvopt::test
