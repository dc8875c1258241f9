# A second copy of the library under AddressSanitizer and UBSan, built only on demand. The tests link their ordinary
# objects against it, so that running them under the sanitizers does not cost a second build of everything.

get_target_property(core_sources spvopt_core SOURCES)
get_target_property(driver_sources spvopt_driver SOURCES)
add_library(spvopt_sanitized OBJECT EXCLUDE_FROM_ALL
  ${core_sources} ${driver_sources} driver/plugin/loader.cpp tools/spv-run/data/notation.cpp
  tools/spv-run/data/resource.cpp tools/spv-run/data/scalar.cpp tools/spv-run/data/layout.cpp)
add_dependencies(spvopt_sanitized spvopt_grammar)
target_include_directories(spvopt_sanitized PRIVATE tools $<TARGET_PROPERTY:spvopt_driver,INCLUDE_DIRECTORIES>)
target_compile_definitions(spvopt_sanitized PRIVATE
  _GLIBCXX_ASSERTIONS $<TARGET_PROPERTY:spvopt_driver,COMPILE_DEFINITIONS>
  $<TARGET_PROPERTY:spvopt_forward_loader,COMPILE_DEFINITIONS>)
target_compile_options(spvopt_sanitized PRIVATE ${SPVOPT_SANITIZER_COMPILE_OPTIONS})
target_link_options(spvopt_sanitized INTERFACE ${SPVOPT_SANITIZER_LINK_OPTIONS})
get_target_property(driver_libraries spvopt_driver LINK_LIBRARIES)
list(REMOVE_ITEM driver_libraries spvopt_core)
target_link_libraries(spvopt_sanitized PUBLIC ${driver_libraries})

option(SPVOPT_SANITIZED_UNITY "Compile the sanitized library in groups of files" ON)
spvopt_group_sources(spvopt_sanitized)
set_target_properties(spvopt_sanitized PROPERTIES UNITY_BUILD ${SPVOPT_SANITIZED_UNITY})

# clang-tidy would otherwise check each file twice.
set_target_properties(spvopt_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
