// Files and the standard streams, always as bytes. Paths are UTF-8, and failures throw std::system_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace spvopt::platform {

enum class Stream { Input, Output, Error };

bool isTerminal(Stream stream);

/// A file, a pipe or a device that is open for reading.
class InputFile {
 public:
  struct Status {
    bool isFolder = false;
    /// It is 0 where the size is not known in advance, as for a pipe.
    uint64_t size = 0;
  };

  explicit InputFile(const std::string& path);
  static InputFile standardInput();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  Status status() const;
  /// Waits for at least one byte, and returns how many it read. It returns 0 at the end.
  size_t read(std::span<char> buffer) const;

 private:
  explicit InputFile(intptr_t handle) : handle_(handle) {}

  intptr_t handle_;
};

/// Writes past the buffers of the C and C++ libraries.
void writeToStream(Stream stream, std::string_view contents);

/// Replaces a regular file in one step, following symbolic links. A device, a pipe or an open descriptor such as
/// /dev/stderr is written directly.
void writeToPath(const std::string& path, std::string_view contents);

}  // namespace spvopt::platform
