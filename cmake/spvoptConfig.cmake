# find_package(spvopt) gives the shared library spvopt::spvopt, the static one spvopt::static, the program
# spvopt::spv-opt and spvopt_optimize_shaders().
include("${CMAKE_CURRENT_LIST_DIR}/spvoptTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/spvoptFunctions.cmake")
