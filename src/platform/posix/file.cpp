#include "platform/file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <optional>

#include "platform/path.hpp"
#include "platform/posix/descriptor.hpp"
#include "platform/termination.hpp"

namespace spvopt::platform {
namespace {

namespace fs = std::filesystem;

int descriptorOf(Stream stream) {
  return stream == Stream::Input ? STDIN_FILENO : stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO;
}

/// A pipe that we inherit may be non-blocking, so this waits for `event` where the call would have.
template <typename Call>
size_t retrying(int file, short event, Call call) {
  ssize_t result = call();
  while (result < 0 && (errno == EINTR || errno == EAGAIN)) {
    pollfd readiness{.fd = file, .events = event};
    ::poll(&readiness, 1, /*timeout=*/-1);
    result = call();
  }
  return checked(result);
}

void writeAndClose(Descriptor file, std::string_view bytes) {
  const auto writeSome = [&] { return ::write(file.number(), bytes.data(), bytes.size()); };
  while (!bytes.empty()) bytes.remove_prefix(retrying(file.number(), POLLOUT, writeSome));
  file.close();
}

/// Returns the open descriptor that a path such as /dev/fd/2 stands for.
std::optional<int> descriptorAt(const fs::path& path) {
  const std::string name = path.filename();
  int number = 0;
  if (name.empty() ||
      std::from_chars(name.data(), name.data() + name.size(), number).ptr != name.data() + name.size()) {
    return std::nullopt;
  }
  std::error_code ignored;
  return fs::equivalent(path.parent_path(), "/dev/fd", ignored) ? std::optional(number) : std::nullopt;
}

/// Returns where a chain of symbolic links ends, whether or not a file is there. An open descriptor ends it too.
fs::path followLinks(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; fs::is_symlink(path) && !descriptorAt(path); ++links) {
    if (links == kMaxLinks) throw std::system_error(ELOOP, std::generic_category());
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// Makes a file beside `target`, since a rename cannot cross file systems, that no other thread or process is using.
int createBeside(const std::string& target, std::string& name) {
  static const std::string kPrefix = ".spv-opt-" + std::to_string(::getpid()) + "-";
  static std::atomic<unsigned> count = 0;
  while (true) {
    name = folderOf(target) + kPrefix + std::to_string(count++) + ".tmp";
    const int file = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

/// `permissions` are those of the file that is there, if one is.
void replaceFile(const std::string& target, std::optional<mode_t> permissions, std::string_view contents) {
  const TerminationGuard guard;
  std::string temporary;
  Descriptor file(createBeside(target, temporary));
  try {
    // Not every file system has permissions, so this may fail.
    if (permissions) ::fchmod(file.number(), *permissions);
    writeAndClose(std::move(file), contents);
    checked(::rename(temporary.c_str(), target.c_str()));
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

}  // namespace

bool isTerminal(Stream stream) { return ::isatty(descriptorOf(stream)) != 0; }

InputFile::InputFile(const std::string& path) : handle_(checked(::open(path.c_str(), O_RDONLY | O_CLOEXEC))) {}

InputFile InputFile::standardInput() { return InputFile(checked(::dup(STDIN_FILENO))); }

InputFile::~InputFile() { ::close(static_cast<int>(handle_)); }

InputFile::Status InputFile::status() const {
  struct stat status {};
  checked(::fstat(static_cast<int>(handle_), &status));
  return {.isFolder = S_ISDIR(status.st_mode), .size = static_cast<uint64_t>(status.st_size)};
}

size_t InputFile::read(std::span<char> buffer) const {
  const int file = static_cast<int>(handle_);
  return retrying(file, POLLIN, [&] { return ::read(file, buffer.data(), buffer.size()); });
}

void writeToStream(Stream stream, std::string_view contents) {
  writeAndClose(Descriptor(::dup(descriptorOf(stream))), contents);
}

void writeToPath(const std::string& path, std::string_view contents) {
  struct stat old {};
  bool exists = ::lstat(path.c_str(), &old) == 0;
  std::string target = path;
  // On macOS, /dev/fd/2 is no link.
  if (exists && (S_ISLNK(old.st_mode) || descriptorAt(path))) {
    target = followLinks(path);
    // Replacing the file behind /dev/stderr and its like would lose what others have written there, and will write.
    if (const std::optional<int> open = descriptorAt(target)) return writeAndClose(Descriptor(::dup(*open)), contents);
    exists = ::stat(path.c_str(), &old) == 0;
  }
  if (exists && !S_ISREG(old.st_mode)) {
    return writeAndClose(Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC)), contents);
  }
  replaceFile(target, exists ? std::optional<mode_t>(old.st_mode & ALLPERMS) : std::nullopt, contents);
}

}  // namespace spvopt::platform
