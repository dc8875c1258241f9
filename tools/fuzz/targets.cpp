#include "fuzz/targets.hpp"

#include <algorithm>
#include <cctype>

#include "binary/reader.hpp"
#include "binary/writer.hpp"
#include "driver/error.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/flags/flags.hpp"
#include "driver/optimizer.hpp"
#include "driver/pass_manager/pass_table.hpp"
#include "ir/module.hpp"
#include "spv-run/data/random.hpp"
#include "spv-run/dispatch.hpp"
#include "spv-run/error.hpp"

namespace spvopt::fuzz {
namespace {

/// Whether the notation would read a file, or could ask for a buffer that takes long to fill.
bool isCostly(std::string_view notation) {
  const std::string_view shape = notation.substr(0, notation.find('='));
  size_t digits = 0;
  for (const unsigned char character : shape.substr(0, shape.rfind('x'))) digits += std::isxdigit(character) ? 1 : 0;
  return digits > 4 || notation.find('@') != std::string_view::npos;
}

/// Our refusals of broken rules that the validator is known to overlook.
constexpr std::string_view kOverlooked[] = {"is the first block of its function",
                                            "uses an id that its function cannot see", "stands outside a block",
                                            "has an operand of the wrong type"};

bool isFinding(std::string_view message) {
  const auto holds = [&](std::string_view text) { return message.find(text) != std::string_view::npos; };
  return message.starts_with("internal error") ||
         (holds("the validator overlooks") && std::ranges::none_of(kOverlooked, holds));
}

}  // namespace

std::vector<std::string> flagsFor(std::span<const uint32_t> module) {
  spvrun::Random random(module.size() > 2 ? module[2] : 0, 0);
  std::vector<std::string> flags{"--scalar-block-layout", "--remarks"};
  if (random.below(2) == 0) {
    flags.emplace_back(random.below(3) == 0 ? "-Os" : "-O");
  } else {
    if (random.below(2) == 0) flags.emplace_back("--mem2reg");
    for (uint64_t count = 1 + random.below(4); count > 0; --count) {
      const Pass& pass = allPasses()[random.below(allPasses().size())];
      if (!std::holds_alternative<ModulePassWithArgument>(pass.function)) flags.emplace_back(pass.flag);
    }
  }
  if (random.below(4) == 0) flags.emplace_back("--skip-validation");
  return flags;
}

Fate runPipeline(std::span<const uint32_t> module) {
  Settings settings = parseFlags(flagsFor(module));
  try {
    const Outcome outcome = optimizeModule(module, settings);
    return settings.skipValidation && !isValid(outcome.words, settings.validator) ? Fate::OptimizedThoughInvalid
                                                                                  : Fate::Optimized;
  } catch (const Error& error) {
    if (isFinding(error.what())) throw;
    return Fate::Refused;
  }
}

void runReader(std::span<const uint32_t> module) {
  try {
    writeModule(*readModule(module));
  } catch (const MalformedModule&) {
    return;
  }
}

void runTextInput(std::string_view text) {
  try {
    runReader(decodeModule(std::string(text), SPV_ENV_UNIVERSAL_1_6));
  } catch (const Error&) {
    return;
  }
}

void runNotation(std::string_view text) {
  if (isCostly(text)) return;
  spvrun::Buffer buffer;
  try {
    if (text.find('x') == std::string_view::npos) spvrun::parsePushConstants(text);
    buffer = spvrun::parseBuffer({}, text);
  } catch (const spvrun::RunError&) {
    return;
  }
  if (spvrun::parseBuffer({}, spvrun::formatBuffer(buffer)).bytes != buffer.bytes) {
    throw std::logic_error("the buffer changes when it is printed and read again");
  }
}

}  // namespace spvopt::fuzz
