#include "khronos/real_optimizer.hpp"

#include "khronos/real_library.hpp"

namespace spvopt::khronos {

RealOptimizer::RealOptimizer(const spvtools::MessageConsumer& consumer) {
  const RealLibraryScope scope;
  optimizer_ = std::make_unique<spvtools::Optimizer>(SPV_ENV_UNIVERSAL_1_6);
  optimizer_->SetMessageConsumer(
      [&consumer](spv_message_level_t level, const char* source, const spv_position_t& position, const char* text) {
        const RealLibraryScope backInTheCaller(false);
        if (consumer) consumer(level, source, position, text);
      });
}

RealOptimizer::~RealOptimizer() {
  const RealLibraryScope scope;
  optimizer_.reset();
}

void RealOptimizer::add(PassToken&& token) {
  const RealLibraryScope scope;
  optimizer_->RegisterPass(std::move(token));
}

bool RealOptimizer::add(const PassRequest& request) {
  const RealLibraryScope scope;
#ifdef SPVOPT_FLAGS_PRESERVE_INTERFACE
  if (request.preservesInterface == true) return optimizer_->RegisterPassFromFlag(request.flag, true);
#endif
  return optimizer_->RegisterPassFromFlag(request.flag);
}

std::vector<const char*> RealOptimizer::passNames() const {
  const RealLibraryScope scope;
  return optimizer_->GetPassNames();
}

bool RealOptimizer::run(std::vector<uint32_t>& words, const Settings& settings, const Streams& streams,
                        bool validatesInput) {
  spvtools::OptimizerOptions options;
  options.set_run_validator(validatesInput);
  options.set_max_id_bound(settings.maxIdBound);
  options.set_preserve_bindings(settings.passOptions.preserveBindings);
  options.set_preserve_spec_constants(settings.passOptions.preserveSpecConstants);
  spvOptimizerOptionsSetValidatorOptions(options, makeValidatorOptions(settings.validator).get());

  const RealLibraryScope scope;
  optimizer_->SetTargetEnv(settings.validator.environment);
  optimizer_->SetValidateAfterAll(settings.validateAfterAll).SetPrintAll(streams.modules).SetTimeReport(streams.times);
  return optimizer_->Run(words.data(), words.size(), &words, options);
}

}  // namespace spvopt::khronos
