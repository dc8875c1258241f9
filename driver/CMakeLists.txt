find_package(SPIRV-Tools-opt REQUIRED)
if(TARGET SPIRV-Tools-static)
  set(spirv_tools SPIRV-Tools-static)
else()
  set(spirv_tools SPIRV-Tools)
endif()

add_library(spvopt_forward MODULE plugin/forward.cpp)
set_target_properties(spvopt_forward PROPERTIES OUTPUT_NAME spvopt-forward-${PROJECT_VERSION})
target_include_directories(spvopt_forward PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(spvopt_forward PRIVATE SPIRV-Tools-opt)

file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER driver_sources EXCLUDE REGEX "/driver/plugin/")
add_library(spvopt_driver OBJECT ${driver_sources})
if(CMAKE_UNITY_BUILD)
  spvopt_group_sources(spvopt_driver)
endif()
target_link_libraries(spvopt_driver PUBLIC spvopt_core ${spirv_tools} ${CMAKE_DL_LIBS})
target_compile_definitions(spvopt_driver PRIVATE
  SPVOPT_VERSION="${PROJECT_VERSION}" SPVOPT_FORWARD_PLUGIN="$<TARGET_FILE_NAME:spvopt_forward>")

get_target_property(spirv_tools_includes ${spirv_tools} INTERFACE_INCLUDE_DIRECTORIES)
find_file(SPVOPT_LIBSPIRV_HEADER spirv-tools/libspirv.h HINTS ${spirv_tools_includes} REQUIRED)
file(STRINGS ${SPVOPT_LIBSPIRV_HEADER} has_maintenance_options REGEX SetAllowVulkan32BitBitwise)
if(has_maintenance_options)
  target_compile_definitions(spvopt_driver PRIVATE SPVOPT_VALIDATOR_HAS_MAINTENANCE_OPTIONS)
endif()

# The whole library with its inner headers, for this project's tools and tests.
add_library(spvopt STATIC)
set_target_properties(spvopt PROPERTIES OUTPUT_NAME spvopt-internal)
target_link_libraries(spvopt PUBLIC spvopt_core spvopt_driver)
add_dependencies(spvopt spvopt_forward)

# The library that users link. It exports only what include/ declares.
add_library(spvopt_shared SHARED)
add_library(spvopt::spvopt ALIAS spvopt_shared)
set_target_properties(spvopt_shared PROPERTIES OUTPUT_NAME spvopt EXPORT_NAME spvopt
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(spvopt_shared PRIVATE spvopt_core spvopt_driver)
target_include_directories(spvopt_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(spvopt_shared INTERFACE cxx_std_20)
add_dependencies(spvopt_shared spvopt_forward)

# Keeps a statically linked SPIRV-Tools from clashing with the host program's own.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(spvopt_shared PRIVATE LINKER:--exclude-libs,ALL)
  target_link_options(spvopt_forward PRIVATE LINKER:--exclude-libs,ALL)
endif()
