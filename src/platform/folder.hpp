// MinGW's std::filesystem takes a path beyond MAX_PATH for that of the working folder, so these stand in for it. Paths
// are UTF-8.
#pragma once

#include <string>
#include <vector>

namespace spvopt::platform {

bool isFolder(const std::string& path);

/// Returns all but the folders under `folder`, in no order, as paths that begin with `folder`. It enters neither links
/// nor `skippedFolder`, which need not exist. Throws std::filesystem::filesystem_error.
std::vector<std::string> filesUnder(const std::string& folder, const std::string& skippedFolder);

/// Makes `folder` and those above it, unless they are there. Throws std::system_error.
void makeFolders(const std::string& folder);

}  // namespace spvopt::platform
