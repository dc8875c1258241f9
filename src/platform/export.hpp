#pragma once

/// Marks what a plugin or a preloaded library offers to the program that loads it.
#ifdef _WIN32
#define SPVOPT_EXPORT __declspec(dllexport)
#else
#define SPVOPT_EXPORT __attribute__((visibility("default")))
#endif
