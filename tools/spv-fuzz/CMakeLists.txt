find_package(CLI11 REQUIRED)
find_package(glslang CONFIG QUIET)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|glsl_library|glsl_process)\\.cpp$")
add_library(spvfuzz STATIC ${sources})
target_link_libraries(spvfuzz PUBLIC spvrun)

if(glslang_VERSION VERSION_GREATER_EQUAL 14)
  target_sources(spvfuzz PRIVATE glsl_library.cpp)
  target_link_libraries(spvfuzz PRIVATE glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
else()
  find_program(SPVOPT_GLSLANG glslangValidator REQUIRED)
  target_sources(spvfuzz PRIVATE glsl_process.cpp)
  target_compile_definitions(spvfuzz PRIVATE SPVOPT_GLSLANG="${SPVOPT_GLSLANG}")
endif()

add_executable(spv-fuzz main.cpp)
target_link_libraries(spv-fuzz PRIVATE spvfuzz CLI11::CLI11)
