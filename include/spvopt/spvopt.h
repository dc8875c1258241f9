/* The C interface of spv-opt. It never prints or exits, and any number of threads may call it at once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "spvopt/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Owns the words and the texts that its accessors return. */
typedef struct spvopt_result spvopt_result; /* NOLINT(modernize-use-using) */

/* Optimizes a module of either byte order and validates the result. `flags` are pass, option and validation flags, as
 * on the command line, and may be NULL if `flag_count` is 0. Returns NULL only when out of memory; every function
 * below takes NULL as that failure. */
SPVOPT_API spvopt_result* spvopt_optimize(const uint32_t* words, size_t word_count, const char* const* flags,
                                          size_t flag_count);

/* The same with --next-stage, but it takes that stage from memory. */
SPVOPT_API spvopt_result* spvopt_optimize_for_next_stage(const uint32_t* words, size_t word_count,
                                                         const uint32_t* next_stage, size_t next_stage_count,
                                                         const char* const* flags, size_t flag_count);

/* Lists a module's entry points for spvopt_result_entry_point. A module that cannot be read has none. */
SPVOPT_API spvopt_result* spvopt_list_entry_points(const uint32_t* words, size_t word_count);

/* The listed entry point at `index` as NAME@STAGE, which --entry-point takes, or NULL past the last one. */
SPVOPT_API const char* spvopt_result_entry_point(const spvopt_result* result, size_t index);

/* Why it failed, or NULL after a success. */
SPVOPT_API const char* spvopt_result_error(const spvopt_result* result);

/* The optimized module in the host's byte order, or NULL and a count of 0 after a failure. */
SPVOPT_API const uint32_t* spvopt_result_words(const spvopt_result* result, size_t* word_count);

/* The warning or remark at `index`, or NULL past the last one. */
SPVOPT_API const char* spvopt_result_warning(const spvopt_result* result, size_t index);
SPVOPT_API const char* spvopt_result_remark(const spvopt_result* result, size_t index);

SPVOPT_API void spvopt_result_destroy(spvopt_result* result);

/* The version of the library, as "major.minor.patch". */
SPVOPT_API const char* spvopt_version(void);

#ifdef __cplusplus
}
#endif
