# A project that uses spv-opt as others would: installed, or fetched from SPVOPT_GIT_URL. tests/package.sh builds it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C CXX)

if(SPVOPT_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(spvopt GIT_REPOSITORY ${SPVOPT_GIT_URL} GIT_TAG ${SPVOPT_GIT_TAG})
  FetchContent_MakeAvailable(spvopt)
else()
  # Projects that ask for the first release must accept this one.
  find_package(spvopt 0.1 REQUIRED)
endif()

# One copy keeps its local variable, for the programs below to remove.
spvopt_optimize_shaders(plain_shaders SHADERS shader.spvasm OUTPUT_DIR plain FLAGS -O0 OUTPUTS_VARIABLE plain)
spvopt_optimize_shaders(fast_shaders SHADERS shader.spvasm OUTPUT_DIR fast OUTPUTS_VARIABLE fast)

enable_testing()
add_custom_target(programs)
foreach(library spvopt static)
  foreach(language c cpp)
    set(program use_${library}_${language})
    add_executable(${program} use.${language})
    target_link_libraries(${program} PRIVATE spvopt::${library})
    add_dependencies(programs ${program})
    add_test(NAME ${program} COMMAND ${program} ${plain} ${fast})
  endforeach()
endforeach()
