#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace spvopt::platform {

/// Takes the result of a system call.
template <typename T>
T checked(T result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// An open file, which is closed on destruction.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes the result of the call that opened the file.
  explicit Descriptor(int number) : number_(checked(number)) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (isOpen()) ::close(number_);
  }

  bool isOpen() const { return number_ >= 0; }
  int number() const { return number_; }
  /// Some file systems report a full disk only here.
  void close() { checked(::close(std::exchange(number_, -1))); }

 private:
  int number_ = -1;
};

}  // namespace spvopt::platform
