# spvopt_optimize_shaders(<target> SHADERS <file>... OUTPUT_DIR <dir>
#                         [BASE_DIR <dir>] [FLAGS <flag>...] [OUTPUTS_VARIABLE <variable>])
#
# Adds <target>, part of the default build, which optimizes each shader into OUTPUT_DIR when it has changed. An output
# has the shader's path under BASE_DIR, or else its file name, with .spv in place of .spvasm.
function(spvopt_optimize_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIR;BASE_DIR;OUTPUTS_VARIABLE" "SHADERS;FLAGS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spvopt_optimize_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT arg_SHADERS OR NOT arg_OUTPUT_DIR)
    message(FATAL_ERROR "spvopt_optimize_shaders: SHADERS and OUTPUT_DIR are required")
  endif()
  get_filename_component(output_dir "${arg_OUTPUT_DIR}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  get_filename_component(base_dir "${arg_BASE_DIR}" ABSOLUTE)

  set(outputs)
  foreach(shader IN LISTS arg_SHADERS)
    get_filename_component(input "${shader}" ABSOLUTE)
    if(arg_BASE_DIR)
      file(RELATIVE_PATH name "${base_dir}" "${input}")
    else()
      get_filename_component(name "${input}" NAME)
    endif()
    if(name MATCHES "^\\.\\./")
      message(FATAL_ERROR "spvopt_optimize_shaders: ${input} is not under ${base_dir}")
    endif()
    string(REGEX REPLACE "\\.spvasm$" ".spv" name "${name}")
    set(output "${output_dir}/${name}")
    if(output IN_LIST outputs)
      message(FATAL_ERROR "spvopt_optimize_shaders: two shaders would share the output ${output}; give a BASE_DIR")
    endif()
    list(APPEND outputs "${output}")

    get_filename_component(folder "${output}" DIRECTORY)
    add_custom_command(OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
      COMMAND spvopt::spv-opt ${arg_FLAGS} "${input}" -o "${output}"
      DEPENDS "${input}" spvopt::spv-opt
      COMMENT "Optimizing ${name}"
      VERBATIM)
  endforeach()

  add_custom_target(${target} ALL DEPENDS ${outputs})
  if(arg_OUTPUTS_VARIABLE)
    set(${arg_OUTPUTS_VARIABLE} "${outputs}" PARENT_SCOPE)
  endif()
endfunction()
