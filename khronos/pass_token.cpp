#include "khronos/pass_token.hpp"

#include <cstdint>
#include <cstring>
#include <tuple>

#include "khronos/real_library.hpp"

using spvopt::khronos::PassToken;

struct PassToken::Impl {
  /// The real library's Impl begins with the address of its pass, which is aligned and so is never this.
  static constexpr uintptr_t kTag = 1;

  uintptr_t tag = kTag;
  spvopt::khronos::PassRequest request;
};

PassToken::PassToken(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

// NOLINTBEGIN(performance-noexcept-move-constructor): SPIRV-Tools declares them so.
PassToken::PassToken(PassToken&& other) : impl_(std::move(other.impl_)) {}

PassToken& PassToken::operator=(PassToken&& other) {
  // Only the destructor knows how to free both kinds.
  PassToken replaced(std::move(other));
  impl_.swap(replaced.impl_);
  return *this;
}
// NOLINTEND(performance-noexcept-move-constructor)

PassToken::~PassToken() {
  using namespace spvopt::khronos;
  if (!impl_ || requestOf(*this) != nullptr) return;
  const RealLibraryScope scope;
  reinterpret_cast<void (*)(PassToken*)>(realSymbol("_ZN8spvtools9Optimizer9PassTokenD1Ev"))(this);
  std::ignore = impl_.release();
}

namespace spvopt::khronos {

PassToken makeToken(PassRequest request) {
  request.isToken = true;
  return {std::make_unique<PassToken::Impl>(PassToken::Impl{.request = std::move(request)})};
}

const PassRequest* requestOf(const PassToken& token) {
  if (!token.impl_) return nullptr;
  uintptr_t tag = 0;
  std::memcpy(&tag, static_cast<const void*>(token.impl_.get()), sizeof tag);
  return tag == PassToken::Impl::kTag ? &token.impl_->request : nullptr;
}

}  // namespace spvopt::khronos
