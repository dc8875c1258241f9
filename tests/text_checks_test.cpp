// A check that cannot fail would silence every shader that uses it.
#include "support/text_checks.hpp"

#include "support/catch.hpp"

namespace spvopt::test {
namespace {

std::string failures(const std::vector<Directive>& checks) {
  std::string joined;
  for (const std::string& failure : failedChecks(checks, "load a\nadd\nstore a\nload b\nstore b\n"))
    joined += (joined.empty() ? "" : ", ") + failure;
  return joined;
}

TEST_CASE("unordered checks look at the whole text", "[checks]") {
  CHECK(failures({{"check", "store b"}, {"check", "load a"}, {"check-count", "2 load"}, {"run", "mul"}}).empty());
  CHECK(failures({{"check", "store b"}, {"check-not", "add"}, {"check", "mul"}, {"check-count", "1 load"}}) ==
        "check-not: add, check: mul, check-count: 1 load");
}

TEST_CASE("check-then matches a later line", "[checks]") {
  CHECK(failures({{"check", "load"}, {"check-then", "load"}, {"check-then", "store b"}}).empty());
  CHECK(failures({{"check", "store"}, {"check-then", "add"}}) == "check-then: add");
  CHECK(failures({{"check", "add"}, {"check-then", "add"}}) == "check-then: add");
}

TEST_CASE("check-next matches only the next line", "[checks]") {
  CHECK(failures({{"check", "load"}, {"check-next", "add"}, {"check-next", "store"}}).empty());
  CHECK(failures({{"check", "load"}, {"check-next", "store"}}) == "check-next: store");
  CHECK(failures({{"check", "store b"}, {"check-next", ".*"}}) == "check-next: .*");
}

TEST_CASE("check-not-between looks only between two matches", "[checks]") {
  CHECK(failures({{"check", "load"}, {"check-not-between", "load|store"}, {"check-then", "store"}}).empty());
  CHECK(failures({{"check", "load"}, {"check-not-between", "add"}, {"check-then", "store"}}) ==
        "check-not-between: add");
}

TEST_CASE("a failed sequence hides its own later checks, and no others", "[checks]") {
  CHECK(failures({{"check", "mul"}, {"check-then", "div"}, {"check", "add"}, {"check-next", "load"}}) ==
        "check: mul, check-next: load");
}

TEST_CASE("an unknown or misplaced check is an error", "[checks]") {
  CHECK_THROWS_WITH(failures({{"check-dag", "add"}}), hasText("no check 'check-dag'"));
  CHECK_THROWS_WITH(failures({{"check-then", "add"}}), hasText("must follow"));
  CHECK_THROWS_WITH(failures({{"check", "add"}, {"check-not-between", "mul"}}), hasText("after it"));
  CHECK_THROWS_WITH(failures({{"check", "add"}, {"check-not-between", "mul"}, {"check", "add"}}), hasText("after it"));
}

}  // namespace
}  // namespace spvopt::test
