#if SPVOPT_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include "support/shader_case.hpp"

int main(int argc, char** argv) {
  spvopt::test::registerShaderTests();
  return Catch::Session().run(argc, argv);
}
