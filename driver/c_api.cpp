#include <new>

#include "spvopt/spvopt.h"
#include "spvopt/spvopt.hpp"

struct spvopt_result : spvopt::Result {
  std::vector<std::string> entryPoints;
};

namespace {

const char* textAt(const std::vector<std::string>& texts, size_t index) {
  return index < texts.size() ? texts[index].c_str() : nullptr;
}

}  // namespace

spvopt_result* spvopt_optimize(const uint32_t* words, size_t word_count, const char* const* flags, size_t flag_count) {
  try {
    return new spvopt_result{spvopt::optimize({words, word_count}, {.flags = {flags, flags + flag_count}})};
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

spvopt_result* spvopt_optimize_for_next_stage(const uint32_t* words, size_t word_count, const uint32_t* next_stage,
                                              size_t next_stage_count, const char* const* flags, size_t flag_count) {
  try {
    return new spvopt_result{spvopt::optimizeForNextStage({words, word_count}, {next_stage, next_stage_count},
                                                          {.flags = {flags, flags + flag_count}})};
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

spvopt_result* spvopt_list_entry_points(const uint32_t* words, size_t word_count) {
  try {
    return new spvopt_result{{}, spvopt::listEntryPoints({words, word_count})};
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

const char* spvopt_result_entry_point(const spvopt_result* result, size_t index) {
  return result ? textAt(result->entryPoints, index) : nullptr;
}

const char* spvopt_result_error(const spvopt_result* result) {
  if (result == nullptr) return "out of memory";
  return *result ? nullptr : result->error.c_str();
}

const uint32_t* spvopt_result_words(const spvopt_result* result, size_t* word_count) {
  *word_count = result ? result->words.size() : 0;
  return *word_count != 0 ? result->words.data() : nullptr;
}

const char* spvopt_result_warning(const spvopt_result* result, size_t index) {
  return result ? textAt(result->warnings, index) : nullptr;
}

const char* spvopt_result_remark(const spvopt_result* result, size_t index) {
  return result ? textAt(result->remarks, index) : nullptr;
}

void spvopt_result_destroy(spvopt_result* result) { delete result; }

const char* spvopt_version() { return spvopt::version(); }
