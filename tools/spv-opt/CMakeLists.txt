find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spvopt_tool OBJECT ${sources})
if(CMAKE_UNITY_BUILD)
  spvopt_group_sources(spvopt_tool)
endif()
target_link_libraries(spvopt_tool PUBLIC spvopt CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
if(SPVOPT_SELF_CONTAINED)
  target_link_options(spvopt_tool INTERFACE ${SPVOPT_STATIC_RUNTIME_OPTIONS})
endif()

add_executable(spv-opt)
add_executable(spvopt::spv-opt ALIAS spv-opt)
target_link_libraries(spv-opt PRIVATE spvopt_tool)

# The alias has a folder of its own, so that it shadows the real spirv-opt only for those who put that folder on PATH.
spvopt_add_aliases(spv-opt alias spirv-opt)
