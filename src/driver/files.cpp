#include "driver/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <utility>

#include "driver/error.hpp"

namespace spvopt {
namespace {

namespace fs = std::filesystem;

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
    return retrying([&] { return ::read(number_, buffer, size); });
  }

  /// Some file systems report a full disk only when the file is closed.
  void writeAndClose(std::string_view bytes) {
    while (!bytes.empty()) bytes.remove_prefix(retrying([&] { return ::write(number_, bytes.data(), bytes.size()); }));
    checked(::close(std::exchange(number_, -1)));
  }

 private:
  template <typename T>
  static T checked(T result) {
    if (result < 0) throw std::system_error(errno, std::generic_category());
    return result;
  }

  template <typename Call>
  static size_t retrying(Call call) {
    ssize_t result = call();
    while (result < 0 && errno == EINTR) result = call();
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

/// Where a chain of symbolic links ends, whether or not a file is there.
fs::path followLinks(fs::path path) {
  constexpr int kMaxLinks = 40;
  for (int links = 0; fs::is_symlink(path); ++links) {
    if (links == kMaxLinks) throw std::system_error(ELOOP, std::generic_category());
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// A name beside `target`, since a rename cannot cross file systems, that no other thread or process is using.
fs::path temporaryBeside(const fs::path& target) {
  static std::atomic<unsigned> count = 0;
  fs::path path;
  do {
    path = target.parent_path() / (".spv-opt-" + std::to_string(::getpid()) + "-" + std::to_string(count++) + ".tmp");
  } while (fs::exists(fs::symlink_status(path)));
  return path;
}

void replaceFile(const fs::path& target, const fs::file_status& old, std::string_view contents) {
  const fs::path temporary = temporaryBeside(target);
  Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  try {
    std::error_code unsupported;
    if (fs::exists(old)) fs::permissions(temporary, old.permissions(), unsupported);
    file.writeAndClose(contents);
    fs::rename(temporary, target);
  } catch (...) {
    ::unlink(temporary.c_str());
    throw;
  }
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
    // The second name is a link, and replacing the file that it leads to would lose what the shell has put there.
    if (path == "-" || path == "/dev/stdout") {
      Descriptor(::dup(STDOUT_FILENO)).writeAndClose(contents);
    } else if (const fs::file_status old = fs::status(path); fs::exists(old) && !fs::is_regular_file(old)) {
      Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC)).writeAndClose(contents);
    } else {
      replaceFile(followLinks(path), old, contents);
    }
  } catch (const std::system_error& error) {
    throw Error("cannot write " + (path == "-" ? "standard output" : "'" + path + "'") + ": " + error.code().message());
  }
}

}  // namespace spvopt
