#include <stdexcept>
#include <system_error>

#include "driver/files/files.hpp"
#include "platform/library.hpp"
#include "platform/path.hpp"
#include "platform/process.hpp"
#include "platform/program.hpp"
#include "platform/temporary_folder.hpp"
#include "support/catch.hpp"

namespace spvopt::platform {
namespace {

TEST_CASE("a program gets its arguments unchanged, and gives its status", "[platform]") {
  const ProcessResult result = runProcess(
      {"sh", "-c", R"(printf '[%s]' "$@"; echo no >&2; exit 3)", "sh", "", "a \"$b"}, {.output = true, .errors = true});
  CHECK(result.output == "[][a \"$b]");
  CHECK(result.errors == "no\n");
  CHECK(result.status == 3);
  CHECK(runProcess({"sh", "-c", "kill -9 $$"}).status == 137);
  CHECK_THROWS_AS(runProcess({"spvopt-has-no-such-program"}), std::system_error);
}

TEST_CASE("a program may overfill both of its captured streams", "[platform]") {
  const ProcessResult result = runProcess({"sh", "-c", "head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero"},
                                          {.output = true, .errors = true});
  CHECK(result.errors.size() == 300000);
  CHECK(result.output.size() == 200000);
}

TEST_CASE("a temporary folder goes with all that it holds", "[platform]") {
  std::string path;
  {
    const TemporaryFolder folder;
    path = folder.path();
    writeFile(path + "/file", "text");
    CHECK(pathExists(path + "/file"));
  }
  CHECK(!pathExists(path));
}

TEST_CASE("the program finds its file, its environment and its libraries", "[platform]") {
  CHECK(commandName(executablePath()).starts_with("spvopt-tests"));
  CHECK(environmentVariable("SPVOPT_NEVER_SET") == std::nullopt);
  setEnvironmentVariable("SPVOPT_SET_BY_A_TEST", "é");
  CHECK(environmentVariable("SPVOPT_SET_BY_A_TEST") == "é");
  CHECK_THROWS_AS(loadSymbol("libspvopt-has-no-such-plugin.so", "entry"), std::runtime_error);
}

}  // namespace
}  // namespace spvopt::platform
