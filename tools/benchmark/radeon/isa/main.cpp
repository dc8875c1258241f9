// spvopt-isa [--dump] FILE...: compiles each compute, vertex and fragment entry point with the first Vulkan device's
// compiler, and prints "FILE<tab>ENTRY<tab>name=value..." with the driver's statistics. With --dump, a compute entry
// point's line is followed by sections: its pipeline cache in hex, the driver's IRs, and the disassembly.

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string_view>

#include "benchmark/radeon/isa/compiler.hpp"
#include "platform/fork/child.hpp"

namespace {

constexpr unsigned kMaxSecondsPerModule = 60;

std::vector<uint32_t> readWords(const char* path) {
  std::vector<uint32_t> words(std::filesystem::file_size(path) / sizeof(uint32_t));
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(words.data()), isa::Words(words).size_bytes());
  return words;
}

void printSections(const isa::Compiler& compiler, const isa::EntryPoint& entry) {
  std::puts("== Cache");
  for (const uint8_t byte : compiler.pipelineCache(entry)) std::printf("%02x", byte);
  std::puts("");
  for (const auto& [name, text] : compiler.listings(entry)) std::printf("== %s\n%s\n", name.c_str(), text.c_str());
}

void report(VkDevice device, const char* path, bool dump) {
  const std::vector<uint32_t> module = readWords(path);
  const isa::Reflection reflection = isa::reflect(module);
  const isa::Compiler compiler(device, module, reflection);
  for (const isa::EntryPoint& entry : reflection.entryPoints) {
    const std::vector<isa::Statistic> statistics = compiler.statistics(entry);
    std::printf("%s\t%s", path, entry.name.c_str());
    for (const auto& [name, value] : statistics) std::printf("\t%s=%" PRIu64, name.c_str(), value);
    std::puts("");
    if (dump && entry.stage == VK_SHADER_STAGE_COMPUTE_BIT) printSections(compiler, entry);
    std::fflush(stdout);
  }
}

// The driver crashes or hangs on some modules, so each gets a process of its own.
void reportInChild(VkDevice device, const char* path, bool dump) {
  spvopt::platform::forkChild([&] {
    spvopt::platform::setTimeLimit(kMaxSecondsPerModule);
    try {
      report(device, path, dump);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s: %s\n", path, error.what());
    }
  });
  const spvopt::platform::ChildEnd end = spvopt::platform::waitForAnyChild();
  if (end.succeeded()) return;
  std::fprintf(stderr, "%s: the driver failed (%s)\n", path, end.signal.empty() ? "it exited" : end.signal.c_str());
}

}  // namespace

int main(int argc, char** argv) {
  const bool dump = argc > 1 && std::string_view(argv[1]) == "--dump";
  try {
    VkDevice device = isa::openDevice();
    for (int i = dump ? 2 : 1; i < argc; ++i) reportInChild(device, argv[i], dump);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    std::_Exit(1);
  }
  // The device is still open, so the driver's exit handlers must not run.
  std::_Exit(0);
}
