# The part of Install.cmake for the static library and pkg-config. Both refer only to the installed tree and the system.
set(exported_private_dir ${private_dir})
if(NOT IS_ABSOLUTE ${private_dir})
  set(exported_private_dir $<INSTALL_PREFIX>/${private_dir})
endif()

# The static library leaves SPIRV-Tools to its user's link, and needs the version that it was compiled with. So those
# files are installed too, unless they are the system's shared libraries.
get_target_property(spirv_tools_files spvopt_static SPVOPT_SPIRV_TOOLS_FILES)
foreach(file IN LISTS spirv_tools_files)
  if(NOT file MATCHES "${system_library_regex}.*\\.so")
    cmake_path(GET file FILENAME name)
    file(REAL_PATH ${file} real_file)
    install(FILES ${real_file} DESTINATION ${private_dir} RENAME ${name})
    set(file ${exported_private_dir}/${name})
  endif()
  target_link_libraries(spvopt_static INTERFACE $<INSTALL_INTERFACE:${file}>)
endforeach()
set(pc_dependencies -lSPIRV-Tools-opt -lSPIRV-Tools)

# A C compiler does not link the C++ library by itself.
set(system_libraries ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER system_libraries INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES system_libraries)
foreach(library IN LISTS system_libraries CMAKE_DL_LIBS)
  target_link_libraries(spvopt_static INTERFACE $<INSTALL_INTERFACE:${library}>)
  list(APPEND pc_dependencies -l${library})
endforeach()
install(TARGETS spvopt_static EXPORT spvoptTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

# The flags hold run paths, so that a program finds its libraries wherever the archive was unpacked.
set(pc_shared "-L\${libdir} -lspvopt")
if(SPVOPT_RUN_PATH_FLAG)
  string(APPEND pc_shared " ${SPVOPT_RUN_PATH_FLAG}\${libdir}")
  list(APPEND pc_dependencies "${SPVOPT_RUN_PATH_FLAG}\${libdir}/spvopt")
endif()
list(JOIN pc_dependencies " " pc_dependencies)

function(spvopt_install_pkgconfig name libraries private_libraries)
  file(RELATIVE_PATH libdir_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/spvopt.pc.in package/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/package/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# Even `pkg-config --static` leads a linker to the shared library, so the archive has a file of its own.
spvopt_install_pkgconfig(spvopt "${pc_shared}" "-L\${libdir}/spvopt ${pc_dependencies}")
spvopt_install_pkgconfig(spvopt-static
  "-L\${libdir}/spvopt -L\${libdir} ${SPVOPT_PKGCONFIG_ARCHIVE} ${pc_dependencies}" "")
