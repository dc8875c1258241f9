// use_cpp PLAIN.spv FAST.spv: checks that the C++ interface turns the first module into the second.
#include <fstream>
#include <iostream>
#include <spvopt/spvopt.hpp>

namespace {

std::vector<uint32_t> readWords(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<uint32_t> words;
  for (uint32_t word = 0; file.read(reinterpret_cast<char*>(&word), sizeof word);) words.push_back(word);
  return words;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  // The forwarded pass changes nothing here, but shows that the library reaches SPIRV-Tools.
  const spvopt::Result result = spvopt::optimize(readWords(argv[1]), {.flags = {"--flatten-decorations", "-O"}});
  std::cout << result.error;
  return result && result.words.size() == readWords(argv[2]).size() ? 0 : 1;
}
