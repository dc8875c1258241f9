#pragma once

#include "ir/module.hpp"

namespace spvopt {

constexpr std::uint32_t kMagicNumber = 0x07230203;

/// Reads a module in either byte order, or throws MalformedModule.
///
/// This is not a validator, but its result is safe to walk: every id is defined and visible where it is used, only phis
/// refer to later values, and every block belongs to the function that branches to it and has a terminator.
std::unique_ptr<Module> readModule(std::span<const std::uint32_t> words);

/// Describes the first word of the module that the grammar lacks. Returns nullopt if there is none, or if another error
/// stops the reader first.
std::optional<std::string> findUnknownWord(std::span<const std::uint32_t> words);

}  // namespace spvopt
