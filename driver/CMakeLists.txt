find_package(SPIRV-Tools-opt REQUIRED)
if(TARGET SPIRV-Tools-static)
  set(spirv_tools SPIRV-Tools-static)
else()
  set(spirv_tools SPIRV-Tools)
endif()

# A binary reaches the SPIRV-Tools optimizer through spvopt_forward_direct, which links it, or through
# spvopt_forward_loader, which loads the plugin spvopt_forward when a flag needs it.
add_library(spvopt_forward_direct OBJECT plugin/forward.cpp)
target_include_directories(spvopt_forward_direct PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spvopt_forward_direct PRIVATE SPIRV-Tools-opt)

add_library(spvopt_forward MODULE)
set_target_properties(spvopt_forward PROPERTIES OUTPUT_NAME spvopt-forward-${PROJECT_VERSION})
target_link_libraries(spvopt_forward PRIVATE spvopt_forward_direct)

add_library(spvopt_forward_loader OBJECT plugin/loader.cpp)
target_link_libraries(spvopt_forward_loader PRIVATE spvopt_driver)
target_compile_definitions(spvopt_forward_loader PRIVATE SPVOPT_FORWARD_PLUGIN="$<TARGET_FILE_NAME:spvopt_forward>")

file(GLOB_RECURSE driver_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER driver_sources EXCLUDE REGEX "/driver/plugin/")
add_library(spvopt_driver OBJECT ${driver_sources})
if(CMAKE_UNITY_BUILD)
  spvopt_group_sources(spvopt_driver)
endif()
target_link_libraries(spvopt_driver PUBLIC spvopt_core ${spirv_tools} ${CMAKE_DL_LIBS})
target_compile_definitions(spvopt_driver PRIVATE SPVOPT_VERSION="${PROJECT_VERSION}")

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
if(SPVOPT_SELF_CONTAINED)
  get_target_property(optimizer_type SPIRV-Tools-opt TYPE)
  if(NOT optimizer_type STREQUAL "STATIC_LIBRARY")
    message(FATAL_ERROR "SPVOPT_SELF_CONTAINED needs a static SPIRV-Tools, such as the Vulkan SDK's or Debian's, "
      "but the one in ${SPIRV-Tools-opt_DIR} is shared")
  endif()
  target_link_libraries(spvopt PRIVATE spvopt_forward_direct)
else()
  target_link_libraries(spvopt PRIVATE spvopt_forward_loader)
  add_dependencies(spvopt spvopt_forward)
endif()

# The library that users link. It exports only what include/ declares.
add_library(spvopt_shared SHARED)
add_library(spvopt::spvopt ALIAS spvopt_shared)
set_target_properties(spvopt_shared PROPERTIES OUTPUT_NAME spvopt EXPORT_NAME spvopt
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
target_link_libraries(spvopt_shared PRIVATE spvopt_core spvopt_driver spvopt_forward_loader)
target_include_directories(spvopt_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(spvopt_shared INTERFACE cxx_std_20)
add_dependencies(spvopt_shared spvopt_forward)

# The same interface as an archive. It has no run path to find a plugin by, so it links the optimizer of SPIRV-Tools.
add_library(spvopt_static STATIC)
add_library(spvopt::static ALIAS spvopt_static)
set_target_properties(spvopt_static PROPERTIES OUTPUT_NAME spvopt EXPORT_NAME static)
if(MSVC)
  # The import library has the name spvopt.lib.
  set_target_properties(spvopt_static PROPERTIES OUTPUT_NAME spvopt-static)
endif()
target_link_libraries(spvopt_static PRIVATE
  $<BUILD_INTERFACE:spvopt_core> $<BUILD_INTERFACE:spvopt_driver> $<BUILD_INTERFACE:spvopt_forward_direct>)
target_include_directories(spvopt_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(spvopt_static INTERFACE cxx_std_20)

# What the users of the archive must link after it. The property holds paths, since the imported targets are not known
# outside this folder.
foreach(library SPIRV-Tools-opt ${spirv_tools})
  get_target_property(file ${library} LOCATION)
  get_target_property(import_library ${library} IMPORTED_IMPLIB_RELEASE)
  if(import_library)
    set(file ${import_library})
  endif()
  set_property(TARGET spvopt_static APPEND PROPERTY SPVOPT_SPIRV_TOOLS_FILES ${file})
endforeach()

# Keeps a statically linked SPIRV-Tools from clashing with the host program's own.
target_link_options(spvopt_shared PRIVATE ${SPVOPT_HIDE_ARCHIVES_OPTIONS})
target_link_options(spvopt_forward PRIVATE ${SPVOPT_HIDE_ARCHIVES_OPTIONS})
