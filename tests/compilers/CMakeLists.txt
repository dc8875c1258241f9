# These are a program of their own, since libspvopt-khronos takes over the optimizer of any process that it is in.
find_package(SPIRV-Tools-opt REQUIRED)
find_program(SPVOPT_GLSLC glslc)
find_library(SPVOPT_SHADERC NAMES shaderc shaderc_shared)

add_executable(spvopt-compiler-tests launcher_test.cpp)
add_dependencies(spvopt-compiler-tests spv-launch spv-opt spv-run)
target_compile_definitions(spvopt-compiler-tests PRIVATE SPVOPT_GLSLC="${SPVOPT_GLSLC}")
target_link_directories(spvopt-compiler-tests PRIVATE ${libstdcxx_dir})
if(TARGET spvopt_khronos)
  target_sources(spvopt-compiler-tests PRIVATE interface_test.cpp)
  target_link_libraries(spvopt-compiler-tests PRIVATE spvopt::khronos SPIRV-Tools-opt)
endif()
# Where SPIRV-Tools is static, the compilers have it within them, out of the library's reach.
if(TARGET spvopt_khronos AND NOT TARGET spvopt_khronos_real AND SPVOPT_SHADERC)
  target_sources(spvopt-compiler-tests PRIVATE preload_test.cpp)
  target_compile_definitions(spvopt-compiler-tests PRIVATE SPVOPT_REAL_OPTIMIZER="$<TARGET_FILE:SPIRV-Tools-opt>"
    SPVOPT_REAL_TOOLS="$<TARGET_FILE:SPIRV-Tools>")
  cmake_path(GET SPVOPT_SHADERC PARENT_PATH shaderc_dir)
  target_include_directories(spvopt-compiler-tests SYSTEM PRIVATE ${shaderc_dir}/../include)
  target_link_libraries(spvopt-compiler-tests PRIVATE ${SPVOPT_SHADERC})
endif()
target_link_libraries(spvopt-compiler-tests PRIVATE spvopt_test_support Catch2::Catch2WithMain Threads::Threads)

add_test(NAME compilers COMMAND spvopt-compiler-tests)
