#include "driver/entry_points/next_stage.hpp"

#include "binary/reader.hpp"
#include "driver/entry_points/names.hpp"
#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/optimizer.hpp"

namespace spvopt {

std::shared_ptr<const NextStage> analyzeNextStage(std::span<const uint32_t> words) {
  // Front ends copy whole inputs into locals and pass them to functions, so only optimized code shows what is read.
  // The answer must hold for any specialization and any binding of buffers.
  Settings settings;
  settings.passOptions.preserveInterface = true;
  settings.passOptions.assumeAliasing = true;
  settings.passOptions.workgroupCopy.isInPipeline = false;
  // This asks only for the universal rules, under which a module that is damaged is still refused.
  settings.hasTargetEnvironment = true;
  settings.validator.relaxations = {spvValidatorOptionsSetBeforeHlslLegalization,
                                    spvValidatorOptionsSetSkipBlockLayout};
  return std::make_shared<NextStage>(*readModule(optimizeModule(words, settings).words));
}

std::shared_ptr<const NextStage> readNextStage(const std::string& path) {
  std::string contents = readFile(path);
  try {
    return analyzeNextStage(decodeModule(std::move(contents), ValidatorSettings().environment));
  } catch (const Error& error) {
    throw Error("'" + path + "': " + error.what());
  }
}

std::shared_ptr<const NextStage> narrowNextStage(const NextStage& next, std::span<const std::string> names) {
  std::vector<EntryPointId> all;
  for (const StageInputs& consumer : next.consumers) all.push_back(consumer.entryPoint);
  const auto narrowed = std::make_shared<NextStage>(next);
  narrowed->consumers.clear();
  for (const size_t position : findEntryPoints(all, names, "the next stage")) {
    narrowed->consumers.push_back(next.consumers[position]);
  }
  return narrowed;
}

}  // namespace spvopt
