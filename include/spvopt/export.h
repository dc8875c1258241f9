#pragma once

/* Marks what the shared library exports. */
#define SPVOPT_API __attribute__((visibility("default")))
