#include "driver/files/input_formats.hpp"

#include <cstdio>

#include "driver/sample.hpp"
#include "support/paths.hpp"

namespace spvopt::test {
namespace {

Words decode(const std::string& contents) { return decodeModule(contents, SPV_ENV_VULKAN_1_2); }

template <typename Values>
std::string listed(const char* format, const Values& values) {
  std::string text;
  for (const std::make_unsigned_t<typename Values::value_type> value : values) {
    char item[32];
    std::snprintf(item, sizeof item, format, value);
    text += item;
  }
  return text;
}

std::string withLineEnds(const std::string& text, const std::string& end) {
  std::string result;
  for (const char c : text) result += c == '\n' ? end : std::string(1, c);
  return result;
}

std::string asUtf16(const std::u16string& text) {
  return {reinterpret_cast<const char*>(text.data()), 2 * text.size()};
}

TEST_CASE("each form of a module gives the same words", "[input]") {
  const Words words = assembleText(kSample);
  const std::string bytes(asBytes(words));
  Words swapped = words;
  swapByteOrder(swapped);
  const std::string forms[] = {
      bytes,
      std::string(asBytes(swapped)),
      kSample,
      "\xEF\xBB\xBF; A comment\r\n\r\n" + withLineEnds(kSample, " ; more\r\n"),
      withLineEnds("; A comment\n" + kSample, "\r"),
      asUtf16(u"\uFEFF" + std::u16string(kSample.begin(), kSample.end())),
      listed("%08x ", words),
      listed("%08X\r\n", swapped),
      listed("0x%x,", words),
      listed("%02x ", bytes),
      listed("%02x", bytes),
      listed("x%x ", bytes),
      listed("0x%02X, ", asBytes(swapped)),
      "{" + listed("0x%08x,\n", words) + "}\n",
      "/* {0} */ namespace a {\nconstexpr uint32_t k[99] = { // }\n" + listed("0x%08xu, ", words) + "};\n}",
      "unsigned char a_spv[] = {\n" + listed("0x%02x, ", bytes) + "};\nunsigned int a_spv_len = 400;\n",
  };
  for (const std::string& form : forms) {
    INFO(form);
    CHECK(decode(form) == words);
  }
}

TEST_CASE("glslangValidator's listings can be read", "[input]") {
  const SampleSandbox sandbox;
  sandbox.write("a.comp", "#version 450\nvoid main() {}\n");
  const std::string compile = shellQuoted(glslangPath()) + " -V a.comp ";
  sandbox.succeed(compile + "-o a.spv && " + compile + "-x -o a.hex && " + compile + "--vn kShader -o a.h");
  CHECK(decode(sandbox.read("a.hex")) == decode(sandbox.read("a.spv")));
  CHECK(decode(sandbox.read("a.h")) == decode(sandbox.read("a.spv")));
}

TEST_CASE("assembly keeps its version and its strings", "[input]") {
  CHECK(decode(disassemble(assembleText(kSample, "vulkan1.0")))[1] == 0x10000);
  CHECK(normalizeText(asUtf16(u"\uFEFFé着𝄞\r\n")) == "é着𝄞\n");
  CHECK(normalizeText("OpNop\nOpSourceExtension \"a\r\nb\"") == "OpNop\nOpSourceExtension \"a\r\nb\"");
}

TEST_CASE("an input that is no module is named for what it is", "[input]") {
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {" \n; Nothing here\n", "empty"},
      {binaryOf(kSample).substr(0, 2), "cut off"},
      {binaryOf(kSample).substr(0, 101), "cut off"},
      {"#version 450\nvoid main() {}\n", "GLSL source"},
      {"float4 main() : SV_Target { return 0; }\n", "HLSL"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 4\n", "Git LFS pointer"},
      {std::string("\x7F"
                   "ELF\0\0\0\0",
                   8),
       "magic number"},
      {"\x1B[1;30m; SPIR-V\x1B[0m\n", "colour codes"},
      {"hello", "not SPIR-V"},
      {"OpCapability Shader\nOpNonsense\n", "line 2: "},
      {"OpCapability Shader\n" + std::string(1, '\0') + "OpNop\n", "NUL"},
      {"{0x07230203, 0x00010000,", "cut off"},
      {"0x07230203,\n0x0001000G", "line 2: '0x0001000G' is not a hex word"},
      {"0x07230203, 65536", "'65536' is not a hex word"},
      {"0x03 0x02 0x23 0x07 0x100", "'0x100' is not a hex byte"},
      {"a[] = {0x07230203}; b[] = {0x07230203};", "second module"},
  };
  for (const auto& [contents, message] : cases) {
    INFO(contents);
    CHECK_THROWS_WITH(decode(contents), hasText(message));
  }
}

TEST_CASE("a module that is cut off at any word is called so", "[input]") {
  const Words words = assembleText(kSample);
  CHECK_FALSE(isCutOff(words));
  // The header, the capability and the memory model are a module of sorts by themselves.
  constexpr size_t kEndOfMemoryModel = 10;
  for (size_t size = 1; size < words.size(); ++size) {
    INFO(size);
    const Words cut(words.begin(), words.begin() + size);
    CHECK_THROWS_WITH(optimized(cut), hasText(size == kEndOfMemoryModel ? "OpEntryPoint" : "cut off"));
  }
}

}  // namespace
}  // namespace spvopt::test
