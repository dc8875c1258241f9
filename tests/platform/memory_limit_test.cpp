#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/sample.hpp"

namespace spvopt::test {
namespace {

// AddressSanitizer reserves terabytes of addresses.
#ifndef __SANITIZE_ADDRESS__
TEST_CASE_METHOD(SampleSandbox, "a limit on memory gives errors and fewer threads, not a crash", "[cli]") {
  write("huge_bound.spv", asBytes(Words{0x07230203, 0x10000, 0, 0xFFFFFFFF, 0}));
  for (int copy = 0; copy < 64; ++copy) write("many/" + std::to_string(copy) + ".spv", read("in.spv"));
  const std::string limited = "ulimit -v 100000; spv-opt ";
  fail("truncate -s 1G big.spv; " + limited + "big.spv -o out.spv", "input limit of 256 MiB");
  fail("truncate -s 200M big.spv; " + limited + "big.spv -o out.spv", "out of memory");
  fail(limited + "huge_bound.spv -o out.spv", "id bound");
  succeed(limited + "many --out-dir out -j64");
}
#endif

}  // namespace
}  // namespace spvopt::test
