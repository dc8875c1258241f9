# The build's side of the platform layer: every compiler and linker flag, and the ways in which systems differ.

if(WIN32)
  set(SPVOPT_PLATFORM windows)
else()
  set(SPVOPT_PLATFORM posix)
endif()

# The plugin is found through the run path, in which SPVOPT_ORIGIN stands for the folder of the file that has it.
list(APPEND CMAKE_BUILD_RPATH ${PROJECT_BINARY_DIR})
if(APPLE)
  set(SPVOPT_ORIGIN @loader_path)
else()
  set(SPVOPT_ORIGIN $ORIGIN)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # RPATH, unlike RUNPATH, wins over the LD_LIBRARY_PATH that a Vulkan SDK sets, which may lead to another SPIRV-Tools.
  add_link_options(LINKER:--disable-new-dtags)
  set(SPVOPT_RUNPATH_OPTIONS LINKER:--enable-new-dtags)
  # A shared library with these exports nothing of the static libraries that it links.
  set(SPVOPT_HIDE_ARCHIVES_OPTIONS LINKER:--exclude-libs,ALL)
endif()

if(MSVC)
  # The warnings that are turned off are about narrowing conversions, which -Wall leaves alone too.
  add_compile_options(/W3 /wd4244 /wd4267 /permissive- /utf-8 /bigobj /Zc:__cplusplus $<$<BOOL:${SPVOPT_WERROR}>:/WX>)
  set(SPVOPT_UNOPTIMIZED_OPTIONS /Od)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SPVOPT_WERROR}>:-Werror>)
  set(SPVOPT_UNOPTIMIZED_OPTIONS -O0)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees an overlap in "text" + std::string where there is none (its bug 105329).
  set(CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE} -Wno-restrict")
endif()

# Only the tests use the sanitizers, and they need GCC or clang.
set(SPVOPT_SANITIZER_LINK_OPTIONS -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all)
set(SPVOPT_SANITIZER_COMPILE_OPTIONS ${SPVOPT_SANITIZER_LINK_OPTIONS} -g1 -UNDEBUG -w)
if(SPVOPT_LIBFUZZER)
  set(SPVOPT_LIBFUZZER_TARGET_OPTIONS -O1)
  set(SPVOPT_LIBFUZZER_LINK_OPTIONS -fsanitize=fuzzer)
  list(APPEND SPVOPT_SANITIZER_COMPILE_OPTIONS -O1 -fsanitize=fuzzer-no-link)
else()
  # A short run costs less than its build. Calls in place of inline checks compile faster.
  # A null pointer faults without a check.
  list(APPEND SPVOPT_SANITIZER_COMPILE_OPTIONS -O0 -fno-sanitize=null,alignment,pointer-overflow
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=0>)
endif()
