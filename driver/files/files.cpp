#include "driver/files/files.hpp"

#include <cstdint>
#include <span>
#include <system_error>

#include "driver/error.hpp"
#include "platform/file.hpp"

namespace spvopt {
namespace {

using platform::InputFile;

std::string readAll(const InputFile& file, const std::string& name) {
  const auto checkSize = [&](uint64_t size) {
    if (size > kMaxInputBytes) {
      throw Error(name + " is larger than the input limit of " + std::to_string(kMaxInputBytes >> 20) + " MiB");
    }
  };
  const InputFile::Status status = file.status();
  if (status.isFolder) throw Error(name + " is a folder, not a file");
  checkSize(status.size);

  // The spare byte lets the read that finds the end of a regular file do so without growing the buffer.
  constexpr size_t kPipeBufferSize = 1 << 16;
  std::string bytes(status.size > 0 ? status.size + 1 : kPipeBufferSize - 1, '\0');
  size_t size = 0;
  while (const size_t count = file.read(std::span(bytes).subspan(size))) {
    checkSize(size += count);
    if (size == bytes.size()) bytes.resize(size > kMaxInputBytes / 4 ? kMaxInputBytes + 1 : 2 * size);
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace

std::string readFile(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : "'" + path + "'";
  try {
    return readAll(path == "-" ? InputFile::standardInput() : InputFile(path), name);
  } catch (const std::system_error& error) {
    throw Error("cannot read " + name + ": " + error.code().message());
  }
}

void writeFile(const std::string& path, std::string_view contents) {
  try {
    if (path == "-") {
      platform::writeToStream(platform::Stream::Output, contents);
    } else {
      platform::writeToPath(path, contents);
    }
  } catch (const std::system_error& error) {
    throw Error("cannot write " + (path == "-" ? "standard output" : "'" + path + "'") + ": " + error.code().message());
  }
}

}  // namespace spvopt
