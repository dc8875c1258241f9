add_executable(promote-operands promote_operands.cpp)
target_link_libraries(promote-operands PRIVATE spvopt::spvopt)
