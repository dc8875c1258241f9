find_package(SPIRV-Tools-opt REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(spvopt_khronos SHARED ${sources} $<TARGET_OBJECTS:spvopt_forward_direct>)
add_library(spvopt::khronos ALIAS spvopt_khronos)
set_target_properties(spvopt_khronos PROPERTIES OUTPUT_NAME spvopt-khronos EXPORT_NAME khronos
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET default LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(spvopt_khronos PRIVATE spvopt_core spvopt_driver Threads::Threads)
target_link_options(spvopt_khronos PRIVATE ${SPVOPT_INTERPOSER_OPTIONS} PUBLIC ${SPVOPT_KEEP_LIBRARIES_FLAG})

get_target_property(optimizer_type SPIRV-Tools-opt TYPE)
if(optimizer_type STREQUAL "SHARED_LIBRARY")
  # The two libraries of SPIRV-Tools share their internals, so a host that gets one through us must get both.
  target_link_libraries(spvopt_khronos PRIVATE SPIRV-Tools-opt)
  set(real_library $<TARGET_SONAME_FILE_NAME:SPIRV-Tools-opt>)
else()
  # The symbols of an archive would clash with ours, so they go into a module of their own.
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(spvopt_khronos_real MODULE ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  set_target_properties(spvopt_khronos_real PROPERTIES OUTPUT_NAME spvopt-khronos-real-${PROJECT_VERSION})
  target_link_libraries(spvopt_khronos_real PRIVATE SPIRV-Tools-opt)
  target_link_options(spvopt_khronos_real PRIVATE ${SPVOPT_REAL_OPTIMIZER_OPTIONS})
  add_dependencies(spvopt_khronos spvopt_khronos_real)
  set(real_library $<TARGET_FILE_NAME:spvopt_khronos_real>)
endif()
set_property(SOURCE real_library.cpp PROPERTY COMPILE_DEFINITIONS SPVOPT_REAL_LIBRARY="${real_library}")

# The interface has grown, and we define as much of it as this SPIRV-Tools declares. The tests read the macros too.
function(spvopt_define_if_declared macro header regex)
  cmake_path(REPLACE_FILENAME SPVOPT_LIBSPIRV_HEADER ${header} OUTPUT_VARIABLE path)
  file(STRINGS ${path} lines REGEX ${regex})
  if(lines)
    target_compile_definitions(spvopt_khronos PUBLIC $<BUILD_INTERFACE:${macro}>)
  endif()
endfunction()
spvopt_define_if_declared(SPVOPT_VALIDATOR_HAS_MAINTENANCE_OPTIONS libspirv.h "SetAllowVulkan32BitBitwise")
spvopt_define_if_declared(SPVOPT_OPTIMIZER_HAS_C_INTERFACE libspirv.h "spvOptimizerCreate")
spvopt_define_if_declared(SPVOPT_PIPELINES_PRESERVE_INTERFACE optimizer.hpp "RegisterSizePasses\\(bool")
spvopt_define_if_declared(SPVOPT_FLAGS_PRESERVE_INTERFACE optimizer.hpp "RegisterPassFromFlag\\(.*bool")
