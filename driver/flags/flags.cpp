#include "driver/flags/flags.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "driver/error.hpp"
#include "driver/flags/spirv_opt_flags.hpp"
#include "driver/pass_manager/pass_table.hpp"

namespace spvopt {
namespace {

/// The flag at the front of a list of arguments, and its value.
class FlagArguments {
 public:
  explicit FlagArguments(std::span<const std::string> arguments)
      : arguments_(arguments), name_(std::string_view(arguments[0]).substr(0, arguments[0].find('='))) {}

  std::string_view name() const { return name_; }
  size_t count() const { return count_; }
  bool hasAttachedValue() const { return name_.size() < arguments_[0].size(); }

  std::string_view takeValue() {
    if (hasAttachedValue()) return std::string_view(arguments_[0]).substr(name_.size() + 1);
    if (arguments_.size() < 2) throw Error("a value must follow");
    count_ = 2;
    return arguments_[1];
  }

  std::string_view takeValueIf(bool hasValue) {
    if (hasValue) return takeValue();
    if (hasAttachedValue()) throw Error("this flag takes no value");
    return {};
  }

 private:
  std::span<const std::string> arguments_;
  std::string_view name_;
  size_t count_ = 1;
};

std::vector<Step>& stepsOf(Settings& settings) { return settings.steps ? *settings.steps : settings.steps.emplace(); }

bool applyPassFlag(FlagArguments& flag, Settings& settings) {
  if (flag.name() == "-O0") {
    flag.takeValueIf(false);
    stepsOf(settings);
    return true;
  }
  const Pass* pass = findPass(flag.name());
  if (pass == nullptr) return false;
  const std::string_view value = flag.takeValueIf(std::holds_alternative<ModulePassWithArgument>(pass->function));
  stepsOf(settings).push_back({pass, std::string(value)});
  settings.legalizesHlsl |= pass->flag == "--legalize-hlsl";
  return true;
}

void checkNumber(std::string_view value) {
  if (value.empty() || value.find_first_not_of("0123456789.") != value.npos) {
    throw Error("'" + std::string(value) + "' is not a number");
  }
}

void addOurPasses(const SpirvOptFlag& row, std::vector<Step>& steps) {
  // In spirv-opt no other single pass changes what reflection sees.
  const bool keepsInterface = row.flag != "--eliminate-dead-code-aggressive";
  for (size_t start = 0; start < row.ours.size();) {
    const std::string_view ours = row.ours.substr(start, row.ours.find(' ', start) - start);
    steps.push_back({findPass(ours), "", keepsInterface});
    start += ours.size() + 1;
  }
}

bool applySpirvOptFlag(FlagArguments& flag, Settings& settings) {
  const std::span<const SpirvOptFlag> table = spirvOptFlags();
  const auto row = std::ranges::find(table, flag.name(), &SpirvOptFlag::flag);
  if (row == table.end()) return false;

  std::string whole(row->flag);
  if (row->value == FlagValue::OptionalNumber) {
    if (flag.hasAttachedValue()) checkNumber(flag.takeValue());
  } else if (const std::string_view value = flag.takeValueIf(row->value == FlagValue::Required); !value.empty()) {
    whole.append("=").append(value);
  }
  if (row->ours.empty()) stepsOf(settings).push_back({nullptr, whole});
  addOurPasses(*row, stepsOf(settings));
  return true;
}

bool applyOptionFlag(FlagArguments& flag, std::span<const OptionFlag> table, Settings& settings) {
  const auto option = std::ranges::find(table, flag.name(), &OptionFlag::flag);
  if (option == table.end()) return false;
  option->apply(settings, flag.takeValueIf(!option->valueName.empty()));
  return true;
}

size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter != b[j])}));
    }
  }
  return row.back();
}

std::vector<std::string_view> knownFlags() {
  std::vector<std::string_view> flags;
  const auto add = [&](const auto& table) {
    for (const auto& row : table) flags.push_back(row.flag);
  };
  add(allPasses());
  add(spirvOptFlags());
  add(passOptionFlags());
  add(entryPointFlags());
  add(validationFlags());
  return flags;
}

}  // namespace

uint32_t parseUnsigned(std::string_view value) {
  const bool isHex = value.starts_with("0x") || value.starts_with("0X");
  const char* end = value.data() + value.size();
  uint32_t number = 0;
  const auto [stop, error] = std::from_chars(value.data() + (isHex ? 2 : 0), end, number, isHex ? 16 : 10);
  if (error != std::errc() || stop != end) {
    throw Error("'" + std::string(value) + "' is not a whole number from 0 to 4294967295");
  }
  return number;
}

size_t applyFlag(std::span<const std::string> arguments, Settings& settings) {
  FlagArguments flag(arguments);
  try {
    const bool isKnown = applyPassFlag(flag, settings) || applySpirvOptFlag(flag, settings) ||
                         applyOptionFlag(flag, passOptionFlags(), settings) ||
                         applyOptionFlag(flag, entryPointFlags(), settings) ||
                         applyOptionFlag(flag, validationFlags(), settings);
    return isKnown ? flag.count() : 0;
  } catch (const Error& error) {
    throw Error(std::string(flag.name()) + ": " + error.what());
  }
}

Settings parseFlags(std::span<const std::string> arguments, Settings settings) {
  while (!arguments.empty()) {
    const size_t count = applyFlag(arguments, settings);
    if (count == 0) throw Error(describeUnknownFlag(arguments[0]));
    arguments = arguments.subspan(count);
  }
  return settings;
}

Settings aliasSettings() {
  Settings settings = parseFlags(std::vector<std::string>{"-O0", "--assume-aliasing", "--no-copy-to-workgroup"});
  // Callers of spirv-opt name the layouts that their devices have, and get the refusals that they are used to.
  settings.allowsAnyBlockLayout = false;
  return settings;
}

std::string describeUnknownFlag(std::string_view argument, std::span<const std::string> otherFlags) {
  const std::string_view name = argument.substr(0, argument.find('='));
  std::vector<std::string_view> flags = knownFlags();
  flags.insert(flags.end(), otherFlags.begin(), otherFlags.end());

  // The beginning of a flag is as near to it as a slip of the finger.
  const auto distance = [&](std::string_view flag) {
    return name.size() > 4 && flag.starts_with(name) ? 1 : editDistance(name, flag);
  };
  const std::string_view nearest = std::ranges::min(flags, {}, distance);
  const std::string message = "unknown flag '" + std::string(name) + "'";
  if (distance(nearest) > (name.size() + 1) / 2) return message + "; --help and --list-passes show the flags";
  return message + "; did you mean '" + std::string(nearest) + "'?";
}

}  // namespace spvopt
