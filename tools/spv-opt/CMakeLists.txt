find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spvopt_tool OBJECT ${sources})
if(CMAKE_UNITY_BUILD)
  spvopt_group_sources(spvopt_tool)
endif()
target_link_libraries(spvopt_tool PUBLIC spvopt CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
if(SPVOPT_SELF_CONTAINED AND NOT APPLE AND NOT MSVC)
  target_link_options(spvopt_tool INTERFACE -static-libstdc++ -static-libgcc)
endif()

add_executable(spv-opt)
add_executable(spvopt::spv-opt ALIAS spv-opt)
target_link_libraries(spv-opt PRIVATE spvopt_tool)

# The alias has a folder of its own, so that it shadows the real spirv-opt only for those who put that folder on PATH.
add_custom_command(TARGET spv-opt POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory $<TARGET_FILE_DIR:spv-opt>/alias
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../$<TARGET_FILE_NAME:spv-opt> $<TARGET_FILE_DIR:spv-opt>/alias/spirv-opt)
