# Most of a file's compile time goes to its headers, so a unity build is much faster. CMake's own batches would join
# files whose local names clash. This sorts a target's files into groups that can be joined, and must be called in the
# directory that made the target.
function(spvopt_group_sources target)
  get_target_property(sources ${target} SOURCES)
  execute_process(
    COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/group_sources.py ${PROJECT_SOURCE_DIR} ${sources}
    OUTPUT_VARIABLE groups COMMAND_ERROR_IS_FATAL ANY)
  foreach(source group IN ZIP_LISTS sources groups)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
endfunction()
