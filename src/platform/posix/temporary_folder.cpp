#include "platform/temporary_folder.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace spvopt::platform {

TemporaryFolder::TemporaryFolder() : path_(std::filesystem::temp_directory_path() / "spv-opt-XXXXXX") {
  if (::mkdtemp(path_.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary folder");
  }
}

}  // namespace spvopt::platform
