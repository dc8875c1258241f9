find_package(Catch2 REQUIRED)
find_package(Threads REQUIRED)
find_program(SPVOPT_GLSLANG glslangValidator REQUIRED)
find_program(SPVOPT_REAL_SPIRV_OPT spirv-opt REQUIRED)

# What the programs of tests share. They spend their time in the library, so optimizing them would only slow the build.
add_library(spvopt_test_support STATIC support/modules.cpp support/paths.cpp support/sandbox.cpp)
target_link_libraries(spvopt_test_support PUBLIC spvopt)
target_include_directories(spvopt_test_support PUBLIC .)
target_compile_options(spvopt_test_support PUBLIC ${SPVOPT_UNOPTIMIZED_OPTIONS})
target_compile_definitions(spvopt_test_support PUBLIC SPVOPT_CATCH_MAJOR=${Catch2_VERSION_MAJOR})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(consumer/|compilers/|support/(modules|paths|sandbox)\\.)")
add_executable(spvopt-tests ${sources} ${PROJECT_SOURCE_DIR}/src/platform/windows/command_line.cpp)
target_include_directories(spvopt-tests PRIVATE .)
set(libraries spvopt_bad_input spvopt_test_support spvopt spvrun Catch2::Catch2 Threads::Threads)
target_link_libraries(spvopt-tests PRIVATE ${libraries})
add_dependencies(spvopt-tests spv-opt spv-run promote-operands)

# Catch2 from conda-forge needs the newer libstdc++ that lies beside it.
find_library(SPVOPT_NEWER_LIBSTDCXX libstdc++.so PATHS ${Catch2_DIR}/../.. NO_DEFAULT_PATH)
if(SPVOPT_NEWER_LIBSTDCXX)
  cmake_path(GET SPVOPT_NEWER_LIBSTDCXX PARENT_PATH libstdcxx_dir)
  target_link_directories(spvopt-tests PRIVATE ${libstdcxx_dir})
endif()

set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
  SPVOPT_SOURCE_DIR="${PROJECT_SOURCE_DIR}" SPVOPT_TOOLS_DIR="$<TARGET_FILE_DIR:spv-opt>"
  SPVOPT_GLSLANG="${SPVOPT_GLSLANG}" SPVOPT_REAL_SPIRV_OPT="${SPVOPT_REAL_SPIRV_OPT}")

# The same objects on the sanitized library. Its objects come first, so its copies of inline functions win.
add_executable(spvopt-tests-sanitized EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:spvopt_sanitized> $<TARGET_OBJECTS:spvopt-tests>)
target_link_libraries(spvopt-tests-sanitized PRIVATE ${libraries})
target_link_options(spvopt-tests-sanitized PRIVATE $<TARGET_PROPERTY:spvopt_sanitized,INTERFACE_LINK_OPTIONS>)
target_link_directories(spvopt-tests-sanitized PRIVATE ${libstdcxx_dir})
# AddressSanitizer loads libraries on the caller's behalf, so only a run path leads to the plugin.
set_property(TARGET spvopt-tests-sanitized APPEND PROPERTY BUILD_RPATH ${PROJECT_BINARY_DIR})
add_dependencies(spvopt-tests-sanitized spvopt-tests)

add_test(NAME unit COMMAND spvopt-tests "~[shader]")
add_test(NAME shaders COMMAND spvopt-tests "[shader]")
add_test(NAME emulator COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/benchmark/emulator_test.py)
set_tests_properties(emulator PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tools/benchmark)
add_subdirectory(compilers)
add_subdirectory(fuzz)
