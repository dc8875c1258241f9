# find_package(spvopt) gives the library spvopt::spvopt, the program spvopt::spv-opt and spvopt_optimize_shaders().
include("${CMAKE_CURRENT_LIST_DIR}/spvoptTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/spvoptFunctions.cmake")
