cmake_minimum_required(VERSION 3.22)
project(spv-opt VERSION 0.2.0 LANGUAGES CXX)

option(SPVOPT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPVOPT_INSTALL "Add the rules for installing and packaging" ${PROJECT_IS_TOP_LEVEL})
option(SPVOPT_BUILD_RUN "Build spv-run, which needs Vulkan. The tests build it in any case" ${PROJECT_IS_TOP_LEVEL})
option(SPVOPT_LIBRARY_ONLY "Build only the library, and no programs, tests or package" OFF)
option(SPVOPT_SELF_CONTAINED "Link a static SPIRV-Tools and the C++ library into spv-opt" OFF)
option(SPVOPT_LIBFUZZER "Build the libFuzzer targets, which need clang" OFF)
option(SPVOPT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The same objects go into the tools and the shared library, which exports only the public interface.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# The plugin is found through the run path. RPATH, unlike RUNPATH, also wins over the LD_LIBRARY_PATH that a Vulkan SDK
# sets, which may lead to another SPIRV-Tools.
list(APPEND CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR})
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_link_options(LINKER:--disable-new-dtags)
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(SPIRV-Headers REQUIRED)
find_package(SPIRV-Tools REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SPVOPT_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in "text" + std::string where there is none (its bug 105329).
  set(CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE} -Wno-restrict")
endif()

include(cmake/Grammar.cmake)
include(cmake/Unity.cmake)
add_subdirectory(src)
add_subdirectory(driver)
if(SPVOPT_LIBRARY_ONLY)
  return()
endif()
add_subdirectory(tools/spv-opt)
if(SPVOPT_BUILD_RUN OR SPVOPT_BUILD_TESTS)
  add_subdirectory(tools/spv-run)
  add_subdirectory(tools/spv-fuzz)
endif()
add_subdirectory(tools/benchmark EXCLUDE_FROM_ALL)

# All that is installed.
add_custom_target(spvopt-installed)
add_dependencies(spvopt-installed spv-opt spvopt_shared spvopt_static)
if(TARGET spv-run)
  add_dependencies(spvopt-installed spv-run)
endif()

include(cmake/spvoptFunctions.cmake)
if(SPVOPT_INSTALL)
  include(cmake/Install.cmake)
endif()

if(SPVOPT_BUILD_TESTS OR SPVOPT_LIBFUZZER)
  include(cmake/Sanitizers.cmake)
  add_subdirectory(tools/fuzz)
endif()
if(SPVOPT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
