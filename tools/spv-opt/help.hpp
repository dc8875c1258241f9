#pragma once

#include <string>

namespace spvopt {

std::string helpText();
std::string passList();
std::string versionText();

}  // namespace spvopt
