// The spvOptimizer... functions. Those for options stay SPIRV-Tools' own.
#include <algorithm>
#include <new>
#include <spirv-tools/optimizer.hpp>

#ifdef SPVOPT_OPTIMIZER_HAS_C_INTERFACE

namespace {

spvtools::Optimizer& optimizerOf(spv_optimizer_t* handle) { return *reinterpret_cast<spvtools::Optimizer*>(handle); }

}  // namespace

extern "C" {

spv_optimizer_t* spvOptimizerCreate(spv_target_env env) {
  return reinterpret_cast<spv_optimizer_t*>(new spvtools::Optimizer(env));
}

void spvOptimizerDestroy(spv_optimizer_t* optimizer) { delete reinterpret_cast<spvtools::Optimizer*>(optimizer); }

void spvOptimizerSetMessageConsumer(spv_optimizer_t* optimizer, spv_message_consumer consumer) {
  optimizerOf(optimizer).SetMessageConsumer(
      [consumer](spv_message_level_t level, const char* source, const spv_position_t& position, const char* text) {
        if (consumer != nullptr) consumer(level, source, &position, text);
      });
}

void spvOptimizerRegisterLegalizationPasses(spv_optimizer_t* optimizer) {
  optimizerOf(optimizer).RegisterLegalizationPasses();
}

void spvOptimizerRegisterPerformancePasses(spv_optimizer_t* optimizer) {
  optimizerOf(optimizer).RegisterPerformancePasses();
}

void spvOptimizerRegisterSizePasses(spv_optimizer_t* optimizer) { optimizerOf(optimizer).RegisterSizePasses(); }

bool spvOptimizerRegisterPassFromFlag(spv_optimizer_t* optimizer, const char* flag) {
  return optimizerOf(optimizer).RegisterPassFromFlag(flag);
}

bool spvOptimizerRegisterPassesFromFlags(spv_optimizer_t* optimizer, const char** flags, size_t count) {
  return optimizerOf(optimizer).RegisterPassesFromFlags({flags, flags + count});
}

#ifdef SPVOPT_FLAGS_PRESERVE_INTERFACE
bool spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(spv_optimizer_t* optimizer, const char** flags,
                                                                    size_t count) {
  return optimizerOf(optimizer).RegisterPassesFromFlags({flags, flags + count}, true);
}
#endif

spv_result_t spvOptimizerRun(spv_optimizer_t* optimizer, const uint32_t* binary, size_t count, spv_binary* optimized,
                             spv_optimizer_options options) {
  *optimized = nullptr;
  try {
    std::vector<uint32_t> words;
    if (!optimizerOf(optimizer).Run(binary, count, &words, options)) return SPV_ERROR_INTERNAL;
    // spvBinaryDestroy() frees both with delete.
    auto code = std::make_unique<uint32_t[]>(words.size());
    std::ranges::copy(words, code.get());
    *optimized = new spv_binary_t{code.release(), words.size()};
    return SPV_SUCCESS;
  } catch (const std::bad_alloc&) {
    return SPV_ERROR_OUT_OF_MEMORY;
  }
}

}  // extern "C"

#endif
