add_executable(spvopt-measure measure.cpp)
