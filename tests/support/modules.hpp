// Making, optimizing and inspecting modules in tests. Failures throw, with the message of the tool that failed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "driver/validator/spirv_tools.hpp"

namespace spvopt::test {

using Words = std::vector<uint32_t>;

inline constexpr std::string_view kDefaultEnvironment = "vulkan1.2";

Words assembleText(std::string_view text, std::string_view environment = kDefaultEnvironment);

/// `stage` is a file extension such as "frag". Results are cached in the build folder, as glslang is slow to start.
Words compileGlsl(std::string_view source, std::string_view stage = "comp", std::string_view glslangFlags = "",
                  std::string_view environment = kDefaultEnvironment);

/// Splits at blanks, except within double quotes.
std::vector<std::string> splitFlags(std::string_view flags);

/// What spv-opt with these flags, such as "--mem2reg --dce", makes of the module.
Words optimized(const Words& words, std::string_view flags = "");

/// The validator's message, or "" for a valid module. `flags` are validation flags, such as "--scalar-block-layout".
std::string faultOf(const Words& words, std::string_view environment = kDefaultEnvironment,
                    std::string_view flags = "");

/// How many lines of `text` hold a match of the regular expression.
size_t countLines(const std::string& text, const std::string& pattern);

/// The same for the disassembly of a module.
size_t countLines(const Words& words, const std::string& pattern);

}  // namespace spvopt::test
