// Calls into the real optimizer library, whose symbols this library shadows.
//
// The real library calls its own exported functions through the dynamic linker, so those calls arrive here again, and
// so do those of the forwarding plugin. Each exported function therefore asks isInRealLibrary() first, and if so passes
// the call on. An Optimizer that is made in that state is a real one, and is only used and destroyed in that state.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace spvopt::khronos {

/// Returns whether this thread is at work for the real library.
bool isInRealLibrary();

/// Sets what isInRealLibrary() returns, until the end of the scope.
class RealLibraryScope {
 public:
  explicit RealLibraryScope(bool isInside = true);
  RealLibraryScope(const RealLibraryScope&) = delete;
  RealLibraryScope& operator=(const RealLibraryScope&) = delete;
  ~RealLibraryScope();

 private:
  bool wasInside_;
};

/// Returns the real library's definition of a mangled name. Throws std::runtime_error if it has none.
void* realSymbol(const char* name);

/// Returns the real library's definition of the symbol that this library exports at `ours`.
void* realSymbolAt(const void* ours);

/// Throws Error if the program exports another version of SPIRV-Tools, as Debian's libshaderc does. Our calls and the
/// real library's would then go to parts of both, which lay out their objects differently.
void refuseMixedVersions();

/// Returns the real library's counterpart of an exported function.
template <typename Result, typename... Parameters>
auto real(Result (*ours)(Parameters...)) {
  return reinterpret_cast<decltype(ours)>(realSymbolAt(reinterpret_cast<const void*>(ours)));
}

/// Returns the real library's counterpart of an exported member function that is not virtual.
template <typename Signature, typename Class>
auto real(Signature Class::*ours) {
  // This is how the Itanium C++ ABI lays out such a pointer.
  struct MemberPointer {
    void* function;
    std::ptrdiff_t adjustment;
  };
  auto pointer = std::bit_cast<MemberPointer>(ours);
  pointer.function = realSymbolAt(pointer.function);
  return std::bit_cast<decltype(ours)>(pointer);
}

}  // namespace spvopt::khronos
