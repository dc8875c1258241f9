file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(spv-launch ${sources})
add_executable(spvopt::spv-launch ALIAS spv-launch)
target_link_libraries(spv-launch PRIVATE spvopt)

# The compilers' names have a folder of their own, so that they shadow the compilers only for those who ask for it.
set_target_properties(spv-launch PROPERTIES SPVOPT_NAMES "glslc;glslang;glslangValidator")
get_target_property(names spv-launch SPVOPT_NAMES)
spvopt_add_aliases(spv-launch compilers ${names})
