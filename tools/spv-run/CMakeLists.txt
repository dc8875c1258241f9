find_package(Vulkan REQUIRED)
find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)

# The lavapipe beside the Vulkan loader is the default device. Without one, the loader's own search applies.
cmake_path(GET Vulkan_INCLUDE_DIR PARENT_PATH vulkan_prefix)
find_file(SPVRUN_LAVAPIPE_MANIFEST NAMES lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json lvp_icd.json
  HINTS ${vulkan_prefix} PATH_SUFFIXES share/vulkan/icd.d)
set_source_files_properties(vulkan/context.cpp PROPERTIES
  COMPILE_DEFINITIONS SPVRUN_LAVAPIPE_MANIFEST="${SPVRUN_LAVAPIPE_MANIFEST}")

file(GLOB spvrun_sources CONFIGURE_DEPENDS *.cpp compare/*.cpp data/*.cpp instrument/*.cpp reflect/*.cpp vulkan/*.cpp)
add_library(spvrun STATIC ${spvrun_sources})
target_include_directories(spvrun PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(spvrun PUBLIC spvopt spvopt_fork PRIVATE Vulkan::Vulkan Threads::Threads)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(spv-run ${cli_sources})
target_link_libraries(spv-run PRIVATE spvrun CLI11::CLI11)
