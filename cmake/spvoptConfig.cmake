# find_package(spvopt) gives the shared library spvopt::spvopt, the static one spvopt::static, the programs
# spvopt::spv-opt and spvopt::spv-launch, spvopt_optimize_shaders(), and on Linux spvopt::khronos.
include("${CMAKE_CURRENT_LIST_DIR}/spvoptTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/spvoptFunctions.cmake")
