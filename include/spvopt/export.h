#pragma once

/* Marks what the shared library exports. All of that is functions, which Windows can call without dllimport, so a
 * program needs no macro to choose between the DLL and the static library. */
#if defined(_WIN32) && defined(SPVOPT_BUILDING_LIBRARY)
#define SPVOPT_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SPVOPT_API __attribute__((visibility("default")))
#else
#define SPVOPT_API
#endif
