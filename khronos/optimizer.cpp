// spvtools::Optimizer. real_library.hpp says why each function may have to pass its call on.
#include <algorithm>
#include <spirv-tools/optimizer.hpp>
#include <tuple>

#include "khronos/real_library.hpp"
#include "khronos/session.hpp"

namespace spvtools {

using spvopt::khronos::isInRealLibrary;
using spvopt::khronos::real;
using spvopt::khronos::realSymbol;

struct Optimizer::Impl : spvopt::khronos::Session {
  using Session::Session;
};

namespace {

/// Calls the real library's member function. The signature chooses among overloads.
template <typename Signature, typename Object, typename... Arguments>
decltype(auto) callReal(Object* object, Signature Optimizer::*ours, Arguments&&... arguments) {
  return (object->*real(ours))(std::forward<Arguments>(arguments)...);
}

}  // namespace

// Constructors and destructors have no address to be known by, so these two go by their mangled names.

Optimizer::Optimizer(spv_target_env env) {
  if (isInRealLibrary()) {
    using Constructor = void (*)(Optimizer*, spv_target_env);
    reinterpret_cast<Constructor>(realSymbol("_ZN8spvtools9OptimizerC1E14spv_target_env"))(this, env);
  } else {
    impl_ = std::make_unique<Impl>(env);
  }
}

Optimizer::~Optimizer() {
  if (!isInRealLibrary()) return;
  reinterpret_cast<void (*)(Optimizer*)>(realSymbol("_ZN8spvtools9OptimizerD1Ev"))(this);
  std::ignore = impl_.release();
}

void Optimizer::SetMessageConsumer(MessageConsumer consumer) {
  if (isInRealLibrary()) return callReal(this, &Optimizer::SetMessageConsumer, std::move(consumer));
  impl_->consumer = std::move(consumer);
}

const MessageConsumer& Optimizer::consumer() const {
  if (isInRealLibrary()) return callReal(this, &Optimizer::consumer);
  return impl_->consumer;
}

void Optimizer::SetTargetEnv(spv_target_env env) {
  if (isInRealLibrary()) return callReal(this, &Optimizer::SetTargetEnv, env);
  impl_->environment = env;
}

Optimizer& Optimizer::SetPrintAll(std::ostream* out) {
  if (isInRealLibrary()) return callReal(this, &Optimizer::SetPrintAll, out);
  impl_->streams.modules = out;
  return *this;
}

Optimizer& Optimizer::SetTimeReport(std::ostream* out) {
  if (isInRealLibrary()) return callReal(this, &Optimizer::SetTimeReport, out);
  impl_->streams.times = out;
  return *this;
}

Optimizer& Optimizer::SetValidateAfterAll(bool validate) {
  if (isInRealLibrary()) return callReal(this, &Optimizer::SetValidateAfterAll, validate);
  impl_->validatesAfterAll = validate;
  return *this;
}

Optimizer& Optimizer::RegisterPass(PassToken&& pass) {
  if (isInRealLibrary()) return callReal(this, &Optimizer::RegisterPass, std::move(pass));
  impl_->add(std::move(pass));
  return *this;
}

Optimizer& Optimizer::RegisterPerformancePasses() {
  if (isInRealLibrary()) return callReal<Optimizer&()>(this, &Optimizer::RegisterPerformancePasses);
  RegisterPassFromFlag("-O");
  return *this;
}

Optimizer& Optimizer::RegisterSizePasses() {
  if (isInRealLibrary()) return callReal<Optimizer&()>(this, &Optimizer::RegisterSizePasses);
  RegisterPassFromFlag("-Os");
  return *this;
}

Optimizer& Optimizer::RegisterLegalizationPasses() {
  if (isInRealLibrary()) return callReal<Optimizer&()>(this, &Optimizer::RegisterLegalizationPasses);
  RegisterPassFromFlag("--legalize-hlsl");
  return *this;
}

bool Optimizer::RegisterPassFromFlag(const std::string& flag) {
  if (isInRealLibrary()) return callReal<bool(const std::string&)>(this, &Optimizer::RegisterPassFromFlag, flag);
  return impl_->addFlag(flag, /*preservesInterface=*/false);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags) {
  return std::ranges::all_of(flags, [&](const std::string& flag) { return RegisterPassFromFlag(flag); });
}

#ifdef SPVOPT_PIPELINES_PRESERVE_INTERFACE
Optimizer& Optimizer::RegisterPerformancePasses(bool preserve) {
  if (isInRealLibrary()) return callReal<Optimizer&(bool)>(this, &Optimizer::RegisterPerformancePasses, preserve);
  impl_->addFlag("-O", preserve);
  return *this;
}

Optimizer& Optimizer::RegisterSizePasses(bool preserve) {
  if (isInRealLibrary()) return callReal<Optimizer&(bool)>(this, &Optimizer::RegisterSizePasses, preserve);
  impl_->addFlag("-Os", preserve);
  return *this;
}

Optimizer& Optimizer::RegisterLegalizationPasses(bool preserve) {
  if (isInRealLibrary()) return callReal<Optimizer&(bool)>(this, &Optimizer::RegisterLegalizationPasses, preserve);
  impl_->addFlag("--legalize-hlsl", preserve);
  return *this;
}
#endif

#ifdef SPVOPT_FLAGS_PRESERVE_INTERFACE
bool Optimizer::RegisterPassFromFlag(const std::string& flag, bool preserve) {
  using Signature = bool(const std::string&, bool);
  if (isInRealLibrary()) return callReal<Signature>(this, &Optimizer::RegisterPassFromFlag, flag, preserve);
  return impl_->addFlag(flag, preserve);
}

bool Optimizer::RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserve) {
  return std::ranges::all_of(flags, [&](const std::string& flag) { return RegisterPassFromFlag(flag, preserve); });
}
#endif

bool Optimizer::FlagHasValidForm(const std::string& flag) const {
  if (flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.starts_with("--"))) return true;
  const std::string message = flag + " is not a valid flag: it must be -O, -Os, --NAME or --NAME=VALUE";
  if (consumer()) consumer()(SPV_MSG_ERROR, nullptr, {}, message.c_str());
  return false;
}

std::vector<const char*> Optimizer::GetPassNames() const {
  if (isInRealLibrary()) return callReal(this, &Optimizer::GetPassNames);
  return impl_->passNames();
}

bool Optimizer::Run(const uint32_t* binary, size_t size, std::vector<uint32_t>* optimized) const {
  return Run(binary, size, optimized, OptimizerOptions());
}

bool Optimizer::Run(const uint32_t* binary, size_t size, std::vector<uint32_t>* optimized,
                    const ValidatorOptions& options, bool skip) const {
  OptimizerOptions optimizerOptions;
  optimizerOptions.set_run_validator(!skip);
  optimizerOptions.set_validator_options(options);
  return Run(binary, size, optimized, optimizerOptions);
}

bool Optimizer::Run(const uint32_t* binary, size_t size, std::vector<uint32_t>* optimized,
                    spv_optimizer_options options) const {
  using Signature = bool(const uint32_t*, size_t, std::vector<uint32_t>*, spv_optimizer_options) const;
  if (isInRealLibrary()) return callReal<Signature>(this, &Optimizer::Run, binary, size, optimized, options);
  return impl_->run({binary, size}, *optimized, options);
}

}  // namespace spvtools
