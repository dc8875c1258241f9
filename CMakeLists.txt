cmake_minimum_required(VERSION 3.22)
project(spv-opt VERSION 0.1.0 LANGUAGES CXX)

option(SPVOPT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SPVOPT_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(SPIRV-Headers REQUIRED)
find_package(SPIRV-Tools REQUIRED)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SPVOPT_WERROR}>:-Werror>)

include(cmake/Grammar.cmake)
add_subdirectory(src)
