# The project that the crate's build script makes when no spv-opt is installed. It builds the static library, and lists
# in libraries.txt the files to link, in order.
cmake_minimum_required(VERSION 3.22)
project(spv-opt-crate LANGUAGES CXX)

cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
cmake_path(SET vulkan_sdk "$ENV{VULKAN_SDK}")
# These come after the CMAKE_PREFIX_PATH of the environment. A checkout has .deps/ once its scripts have run.
list(PREPEND CMAKE_SYSTEM_PREFIX_PATH ${root}/.deps ${vulkan_sdk})

set(SPVOPT_LIBRARY_ONLY ON CACHE BOOL "")
add_subdirectory(${root} spvopt EXCLUDE_FROM_ALL)
file(GENERATE OUTPUT libraries.txt
  CONTENT "$<TARGET_FILE:spvopt_static>\n$<JOIN:$<TARGET_PROPERTY:spvopt_static,SPVOPT_SPIRV_TOOLS_FILES>,\n>\n"
  CONDITION $<CONFIG:Release>)
