#pragma once

#include <span>
#include <string>

#include "jobs.hpp"

namespace spvopt {

/// The JSON of --report, which docs/command-line.md describes.
std::string makeReport(std::span<const Job> jobs);

}  // namespace spvopt
