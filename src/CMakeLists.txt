# The platform layer, the IR and the passes. They know nothing of SPIRV-Tools or flags.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS
  platform/${SPVOPT_PLATFORM}/*.cpp ir/*.cpp binary/*.cpp analysis/*.cpp edit/*.cpp ${PROJECT_SOURCE_DIR}/passes/*.cpp)
add_library(spvopt_core OBJECT ${core_sources})
if(CMAKE_UNITY_BUILD)
  spvopt_group_sources(spvopt_core)
  # The macros of the system's headers must not reach other files.
  list(FILTER core_sources INCLUDE REGEX "/src/platform/")
  set_source_files_properties(${core_sources} PROPERTIES UNITY_GROUP platform)
endif()
add_dependencies(spvopt_core spvopt_grammar)
target_include_directories(spvopt_core PUBLIC
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR} ${SPVOPT_GENERATED_DIR})
if(WIN32)
  target_compile_definitions(spvopt_core PUBLIC SPVOPT_BUILDING_LIBRARY)
endif()

if(UNIX)
  file(GLOB fork_sources CONFIGURE_DEPENDS platform/fork/*.cpp)
  add_library(spvopt_fork STATIC EXCLUDE_FROM_ALL ${fork_sources})
  target_include_directories(spvopt_fork PUBLIC ${PROJECT_SOURCE_DIR}/src)
endif()
