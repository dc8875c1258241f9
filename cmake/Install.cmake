# The installed tree, which is also the CPack archive. It can be moved, and needs only the system's C and C++ libraries.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The plugin and the bundled libraries have a folder of their own, so that they shadow nobody else's SPIRV-Tools.
set(private_dir ${CMAKE_INSTALL_LIBDIR}/spvopt)
set(system_library_regex "^(/usr)?/lib(64)?/")
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spvopt)
set(alias_dir ${CMAKE_INSTALL_LIBEXECDIR}/spvopt)
file(RELATIVE_PATH bin_to_private ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/spvopt)

# CMake ends the run path of a target that it will install with an empty entry, which has the loader search the working
# folder and adds 4% to a run on a small shader. Installing a second link of spv-opt spares the one in the build folder.
add_executable(spvopt_packaged_tool)
target_link_libraries(spvopt_packaged_tool PRIVATE spvopt_tool)
set_target_properties(spvopt_packaged_tool PROPERTIES OUTPUT_NAME spv-opt EXPORT_NAME spv-opt
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/package)
add_dependencies(spvopt-installed spvopt_packaged_tool)

set(programs spvopt_packaged_tool spv-launch)
if(TARGET spv-run)
  list(APPEND programs spv-run)
endif()
set_target_properties(${programs} PROPERTIES INSTALL_RPATH ${SPVOPT_ORIGIN}/${bin_to_private})
set_target_properties(spvopt_shared PROPERTIES INSTALL_RPATH ${SPVOPT_ORIGIN}/spvopt)
set_target_properties(spvopt_forward PROPERTIES INSTALL_RPATH ${SPVOPT_ORIGIN})

# SPIRV-Tools is static on Windows as a rule, and CMake cannot find the libraries of a program for another system.
if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  set(bundle RUNTIME_DEPENDENCY_SET bundled)
endif()
# Windows has no run path, so there the plugin stands beside the program and the DLL.
if(WIN32)
  set(plugin_dir ${CMAKE_INSTALL_BINDIR})
else()
  set(plugin_dir ${private_dir})
endif()
install(TARGETS ${programs} spvopt_shared EXPORT spvoptTargets ${bundle} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS spvopt_forward ${bundle} LIBRARY DESTINATION ${plugin_dir})
if(bundle)
  install(${bundle} PRE_EXCLUDE_REGEXES ${SPVOPT_SYSTEM_LIBRARY_NAMES} POST_EXCLUDE_REGEXES ${system_library_regex}
    LIBRARY DESTINATION ${private_dir})
endif()
install(DIRECTORY include/spvopt TYPE INCLUDE)
include(${CMAKE_CURRENT_LIST_DIR}/InstallForLinking.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/InstallForCompilers.cmake)

spvopt_install_aliases(spvopt_packaged_tool ${alias_dir} spirv-opt)

write_basic_package_version_file(package/spvoptConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT spvoptTargets NAMESPACE spvopt:: DESTINATION ${package_dir})
install(FILES cmake/spvoptConfig.cmake cmake/spvoptFunctions.cmake
  ${PROJECT_BINARY_DIR}/package/spvoptConfigVersion.cmake DESTINATION ${package_dir})

# The man page is made by running the program.
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
  set(man_page ${PROJECT_BINARY_DIR}/package/spv-opt.1)
  add_custom_command(OUTPUT ${man_page}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/generate_man_page.py $<TARGET_FILE:spv-opt> ${man_page}
    DEPENDS spv-opt ${CMAKE_CURRENT_LIST_DIR}/generate_man_page.py
    COMMENT "Generating the man page")
  add_custom_target(spvopt-man-page ALL DEPENDS ${man_page})
  add_dependencies(spvopt-installed spvopt-man-page)
  install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(FILES LICENSE THIRD_PARTY_NOTICES.md TYPE DOC)
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR TGZ)
if(WIN32)
  set(CPACK_GENERATOR ZIP)
endif()
set(CPACK_PACKAGE_FILE_NAME ${PROJECT_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
