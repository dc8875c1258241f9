// The entry points for libFuzzer. --target=NAME picks the target; libFuzzer passes over flags with two dashes.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fuzz/mutator.hpp"
#include "fuzz/targets.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t maxSize);

namespace {

using namespace spvopt::fuzz;

std::vector<uint32_t> toWords(const void* data, size_t size) {
  std::vector<uint32_t> words(size / 4);
  if (!words.empty()) std::memcpy(words.data(), data, 4 * words.size());
  return words;
}

struct Target {
  std::string_view flag;
  void (*run)(std::string_view bytes);
  /// How many mutations in 16 keep the instruction boundaries. The rest are libFuzzer's own.
  unsigned structuredShare;
};

constexpr Target kTargets[] = {
    {"--target=pipeline", [](std::string_view bytes) { runPipeline(toWords(bytes.data(), bytes.size())); }, 15},
    {"--target=reader", [](std::string_view bytes) { runReader(toWords(bytes.data(), bytes.size())); }, 8},
    {"--target=text", runTextInput, 0},
    {"--target=notation", runNotation, 0},
};

const Target* target = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  for (const char* argument : std::span(*argv, *argc)) {
    const Target* found = std::ranges::find(kTargets, argument, &Target::flag);
    if (found != std::end(kTargets)) target = found;
  }
  if (target) return 0;
  std::fputs("error: name a target: --target=pipeline, reader, text or notation\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t maxSize, unsigned seed) {
  if (seed % 16 < target->structuredShare) {
    const std::vector<uint32_t> words = mutate(toWords(data, size), seed);
    if (!words.empty() && 4 * words.size() <= maxSize) {
      std::memcpy(data, words.data(), 4 * words.size());
      return 4 * words.size();
    }
  }
  return LLVMFuzzerMutate(data, size, maxSize);
}
