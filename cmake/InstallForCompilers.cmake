# The part of Install.cmake for libspvopt-khronos, and for the names by which spv-launch stands in for a compiler.
get_target_property(names spv-launch SPVOPT_NAMES)
spvopt_install_aliases(spv-launch ${alias_dir}/compilers ${names})

if(TARGET spvopt_khronos)
  # It needs the same libraries of SPIRV-Tools as the plugin, and those are bundled.
  set_target_properties(spvopt_khronos PROPERTIES INSTALL_RPATH ${SPVOPT_ORIGIN}/spvopt)
  install(TARGETS spvopt_khronos EXPORT spvoptTargets)
  spvopt_install_pkgconfig(spvopt-khronos
    "-L\${libdir} ${SPVOPT_KEEP_LIBRARIES_FLAG} -lspvopt-khronos ${SPVOPT_RUN_PATH_FLAG}\${libdir}" "")
endif()
if(TARGET spvopt_khronos_real)
  install(TARGETS spvopt_khronos_real LIBRARY DESTINATION ${private_dir})
endif()
