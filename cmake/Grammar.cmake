# Generates the opcode enumerations and operand tables from the grammar of the installed SPIRV-Headers.
get_target_property(spirv_include_dirs SPIRV-Headers::SPIRV-Headers INTERFACE_INCLUDE_DIRECTORIES)
find_path(SPVOPT_GRAMMAR_DIR spirv.core.grammar.json HINTS ${spirv_include_dirs} PATH_SUFFIXES spirv/unified1 REQUIRED)

set(SPVOPT_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
set(SPVOPT_GRAMMAR_FILES ${SPVOPT_GENERATED_DIR}/ir/spirv.hpp ${SPVOPT_GENERATED_DIR}/ir/grammar_tables.inc)
add_custom_command(
  OUTPUT ${SPVOPT_GRAMMAR_FILES}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/generate_grammar.py ${SPVOPT_GRAMMAR_DIR} ${SPVOPT_GENERATED_DIR}/ir
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/generate_grammar.py ${SPVOPT_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the SPIR-V grammar tables")
set(capability_table ${SPVOPT_GENERATED_DIR}/edit/capability_table.inc)
add_custom_command(
  OUTPUT ${capability_table}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/generate_capabilities.py ${SPVOPT_GRAMMAR_DIR} ${capability_table}
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/generate_capabilities.py ${SPVOPT_GRAMMAR_DIR}/spirv.core.grammar.json
  COMMENT "Generating the table of capabilities")
add_custom_target(spvopt_grammar DEPENDS ${SPVOPT_GRAMMAR_FILES} ${capability_table})
