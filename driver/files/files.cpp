#include "driver/files/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "driver/error.hpp"
#include "driver/files/termination.hpp"

namespace spvopt {
namespace {

namespace fs = std::filesystem;

/// Takes the result of a system call.
template <typename T>
T checked(T result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// An open file, closed on destruction. Its methods throw std::system_error.
class Descriptor {
 public:
  /// Takes the result of the call that opened the file.
  explicit Descriptor(int number) : number_(checked(number)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  struct stat status() const {
    struct stat result {};
    checked(::fstat(number_, &result));
    return result;
  }

  size_t read(char* buffer, size_t size) const {
    return retrying(POLLIN, [&] { return ::read(number_, buffer, size); });
  }

  /// Not every file system has them.
  void tryToSetPermissions(mode_t permissions) const { ::fchmod(number_, permissions); }

  /// Some file systems report a full disk only when the file is closed.
  void writeAndClose(std::string_view bytes) {
    while (!bytes.empty()) {
      bytes.remove_prefix(retrying(POLLOUT, [&] { return ::write(number_, bytes.data(), bytes.size()); }));
    }
    checked(::close(std::exchange(number_, -1)));
  }

 private:
  /// A pipe that we inherit may be non-blocking, so this waits for `event` where the call would have.
  template <typename Call>
  size_t retrying(short event, Call call) const {
    ssize_t result = call();
    while (result < 0 && (errno == EINTR || errno == EAGAIN)) {
      pollfd readiness{.fd = number_, .events = event};
      ::poll(&readiness, 1, /*timeout=*/-1);
      result = call();
    }
    return checked(result);
  }

  int number_;
};

std::string readAll(const Descriptor& file, const std::string& name) {
  const auto checkSize = [&](size_t size) {
    if (size > kMaxInputBytes) {
      throw Error(name + " is larger than the input limit of " + std::to_string(kMaxInputBytes >> 20) + " MiB");
    }
  };
  const struct stat status = file.status();
  if (S_ISDIR(status.st_mode)) throw Error(name + " is a folder, not a file");
  checkSize(status.st_size);

  // The spare byte lets the read that finds the end of a regular file do so without growing the buffer.
  constexpr size_t kPipeBufferSize = 1 << 16;
  std::string bytes(status.st_size > 0 ? status.st_size + 1 : kPipeBufferSize - 1, '\0');
  size_t size = 0;
  while (const size_t count = file.read(bytes.data() + size, bytes.size() - size)) {
    checkSize(size += count);
    if (size == bytes.size()) bytes.resize(size > kMaxInputBytes / 4 ? kMaxInputBytes + 1 : 2 * size);
  }
  bytes.resize(size);
  return bytes;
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
    name = target.substr(0, target.rfind('/') + 1) + kPrefix + std::to_string(count++) + ".tmp";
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
    if (permissions) file.tryToSetPermissions(*permissions);
    file.writeAndClose(contents);
    checked(::rename(temporary.c_str(), target.c_str()));
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
}

void writeToPath(const std::string& path, std::string_view contents) {
  struct stat old {};
  bool exists = ::lstat(path.c_str(), &old) == 0;
  std::string target = path;
  if (exists && S_ISLNK(old.st_mode)) {
    target = followLinks(path);
    // Replacing the file behind /dev/stderr and its like would lose what others have written there, and will write.
    if (const std::optional<int> open = descriptorAt(target)) return Descriptor(::dup(*open)).writeAndClose(contents);
    exists = ::stat(path.c_str(), &old) == 0;
  }
  if (exists && !S_ISREG(old.st_mode)) {
    return Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC)).writeAndClose(contents);
  }
  replaceFile(target, exists ? std::optional(old.st_mode & ALLPERMS) : std::nullopt, contents);
}

}  // namespace

std::string readFile(const std::string& path) {
  const std::string name = path == "-" ? "standard input" : "'" + path + "'";
  try {
    return readAll(Descriptor(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)), name);
  } catch (const std::system_error& error) {
    throw Error("cannot read " + name + ": " + error.code().message());
  }
}

void writeFile(const std::string& path, std::string_view contents) {
  try {
    if (path == "-") {
      Descriptor(::dup(STDOUT_FILENO)).writeAndClose(contents);
    } else {
      writeToPath(path, contents);
    }
  } catch (const std::system_error& error) {
    throw Error("cannot write " + (path == "-" ? "standard output" : "'" + path + "'") + ": " + error.code().message());
  }
}

}  // namespace spvopt
