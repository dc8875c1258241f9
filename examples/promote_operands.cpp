// promote-operands IN.spv OUT.spv [FLAG...]
//
// Promotes the buffers at bindings 0 and 1 and no others, into storage of its own choice. Each copy-in first fills that
// storage with a marker, so that an element which was never copied stands out in a debugger.
#include <cstdio>
#include <fstream>
#include <spvopt/spvopt.hpp>

namespace {

namespace promotion = spvopt::promotion;
using promotion::Builder;
using promotion::Region;
using promotion::Value;

constexpr uint32_t kMarker = 0xDEADBEEF;

/// Rounds the length up to a multiple of four, and names the variable after its operand.
Value allocatePadded(Builder& builder, const Region& region) {
  const uint32_t length = (region.elementCount + 3) / 4 * 4;
  std::printf("%s: %u of %u elements\n", region.name.c_str(), region.elementCount, length);
  return builder.variable(region.storage, builder.arrayType(region.elementType, length), region.name + "_promoted");
}

bool fillAndCopyIn(Builder& builder, const Region& region, Value storage) {
  const Value marker = builder.constant(region.elementType, kMarker);
  builder.forEachElement([&](Value promoted) { builder.store(promoted, marker); });
  return promotion::defaultCopyIn(builder, region, storage);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: promote-operands IN.spv OUT.spv [FLAG...]\n", stderr);
    return 2;
  }
  std::ifstream input(argv[1], std::ios::binary);
  std::vector<uint32_t> words;
  for (uint32_t word = 0; input.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);

  spvopt::Options options;
  options.flags.assign(argv + 3, argv + argc);
  options.promotion.bindings = {{0, 0}, {0, 1}};
  options.promotion.allocate = allocatePadded;
  options.promotion.copyIn = fillAndCopyIn;
  const spvopt::Result result = spvopt::optimize(words, options);
  if (!result) {
    std::fprintf(stderr, "error: %s\n", result.error.c_str());
    return 1;
  }

  std::ofstream output(argv[2], std::ios::binary);
  const auto bytes = static_cast<std::streamsize>(result.words.size() * sizeof(uint32_t));
  if (output.write(reinterpret_cast<const char*>(result.words.data()), bytes).flush()) return 0;
  std::fprintf(stderr, "error: cannot write %s\n", argv[2]);
  return 1;
}
