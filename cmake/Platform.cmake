# The build's side of the platform layer: every compiler and linker flag, and the ways in which systems differ.

if(WIN32)
  set(SPVOPT_PLATFORM windows)
else()
  set(SPVOPT_PLATFORM posix)
endif()

# An installed plugin is found through the run path, in which SPVOPT_ORIGIN stands for the folder of the file that has
# it. The build's own folder is not on that path, since each entry costs every start some twenty system calls.
if(APPLE)
  set(SPVOPT_ORIGIN @loader_path)
else()
  set(SPVOPT_ORIGIN $ORIGIN)
endif()

# This is how a pkg-config file asks for a run path. Windows has none.
if(NOT WIN32)
  set(SPVOPT_RUN_PATH_FLAG -Wl,-rpath,)
endif()

# The libraries that an installation takes from the system. Those of macOS are no files, so they go by their names.
set(SPVOPT_SYSTEM_LIBRARY_NAMES "^ld-linux" "^lib(c|dl|m|pthread|rt|gcc_s|stdc\\+\\+)\\.so" "^/usr/lib/.*\\.dylib$" "^/System/")

# A linker takes -lspvopt to mean the shared library. pkg-config would not quote a bare path, but Apple's linker has no
# other way to name a file.
if(APPLE)
  set(SPVOPT_PKGCONFIG_ARCHIVE "\${libdir}/libspvopt.a")
else()
  set(SPVOPT_PKGCONFIG_ARCHIVE -l:libspvopt.a)
endif()

if(MINGW)
  # Windows does not come with GCC's libraries. The stack is as large as on Linux, and a unity build has many sections.
  add_link_options(-static LINKER:--stack,8388608)
  add_compile_options(-Wa,-mbig-obj)
elseif(MSVC)
  add_link_options(/STACK:8388608)
elseif(NOT APPLE)
  set(SPVOPT_STATIC_RUNTIME_OPTIONS -static-libstdc++ -static-libgcc)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # RPATH, unlike RUNPATH, wins over the LD_LIBRARY_PATH that a Vulkan SDK sets, which may lead to another SPIRV-Tools.
  add_link_options(LINKER:--disable-new-dtags)
  set(SPVOPT_RUNPATH_OPTIONS LINKER:--enable-new-dtags)
  # A shared library with these exports nothing of the static libraries that it links.
  set(SPVOPT_HIDE_ARCHIVES_OPTIONS LINKER:--exclude-libs,ALL)

  # libspvopt-khronos shadows the symbols of another library, which takes ELF. Each of its functions finds the real one
  # by its own address, so that address must not be another module's.
  set(SPVOPT_CAN_INTERPOSE ON)
  set(SPVOPT_INTERPOSER_OPTIONS LINKER:--version-script=${PROJECT_SOURCE_DIR}/khronos/exports.map
    LINKER:-Bsymbolic-functions LINKER:--no-undefined)
  # This takes the optimizer out of a static SPIRV-Tools, and has its calls stay within it.
  set(SPVOPT_REAL_OPTIMIZER_OPTIONS LINKER:--undefined=_ZN8spvtools9OptimizerC1E14spv_target_env LINKER:-Bsymbolic)
  # A linker would otherwise drop a library that only other libraries call.
  set(SPVOPT_KEEP_LIBRARIES_FLAG -Wl,--no-as-needed)
endif()

if(MSVC)
  # The warnings that are turned off are about narrowing conversions, which -Wall leaves alone too.
  add_compile_options(/W3 /wd4244 /wd4267 /permissive- /utf-8 /bigobj /Zc:__cplusplus $<$<BOOL:${SPVOPT_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  set(SPVOPT_UNOPTIMIZED_OPTIONS /Od)
else()
  # In a unity build, one file's local names may shadow another's constants.
  add_compile_options(-Wall -Wextra $<$<NOT:$<BOOL:${CMAKE_UNITY_BUILD}>>:-Wshadow> -Wno-missing-field-initializers
    $<$<BOOL:${SPVOPT_WERROR}>:-Werror>)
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

# spvopt_add_aliases(<program> <folder> <name>...): gives the program other names, in a folder beside it.
# On Windows a symbolic link takes a privilege, so there each name is a copy, and the folder gets the plugin too.
function(spvopt_add_aliases program folder)
  set(folder $<TARGET_FILE_DIR:${program}>/${folder})
  set(commands COMMAND ${CMAKE_COMMAND} -E make_directory ${folder})
  foreach(name IN LISTS ARGN)
    if(WIN32)
      list(APPEND commands COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:${program}> ${folder}/${name}.exe)
    else()
      list(APPEND commands COMMAND ${CMAKE_COMMAND} -E create_symlink ../$<TARGET_FILE_NAME:${program}> ${folder}/${name})
    endif()
  endforeach()
  if(WIN32 AND NOT SPVOPT_SELF_CONTAINED)
    list(APPEND commands COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:spvopt_forward> ${folder})
  endif()
  add_custom_command(TARGET ${program} POST_BUILD ${commands} VERBATIM)
endfunction()

# spvopt_install_aliases(<program> <destination> <name>...): does the same for a program that is installed in bin/.
function(spvopt_install_aliases program destination)
  if(WIN32)
    foreach(name IN LISTS ARGN)
      install(PROGRAMS $<TARGET_FILE:${program}> DESTINATION ${destination} RENAME ${name}.exe)
    endforeach()
    if(NOT SPVOPT_SELF_CONTAINED)
      install(PROGRAMS $<TARGET_FILE:spvopt_forward> DESTINATION ${destination})
    endif()
    return()
  endif()
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE full_destination)
  file(RELATIVE_PATH to_bin ${full_destination} ${CMAKE_INSTALL_FULL_BINDIR})
  get_target_property(file_name ${program} OUTPUT_NAME)
  if(NOT file_name)
    set(file_name ${program})
  endif()
  set(links ${PROJECT_BINARY_DIR}/package)
  file(MAKE_DIRECTORY ${links})
  foreach(name IN LISTS ARGN)
    file(CREATE_LINK ${to_bin}/${file_name} ${links}/${name} SYMBOLIC)
    install(FILES ${links}/${name} DESTINATION ${destination})
  endforeach()
endfunction()
