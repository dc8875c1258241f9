#include "driver/entry_points/next_stage.hpp"
#include "driver/error.hpp"
#include "driver/flags/flags.hpp"

namespace spvopt {
namespace {

template <std::vector<std::string> EntryPointFlags::*kList>
void addEntryPointName(Settings& settings, std::string_view name) {
  (settings.entryPoints.*kList).emplace_back(name);
}

void addRename(Settings& settings, std::string_view rename) {
  if (rename.find(':') == rename.npos || rename.ends_with(':') || rename.find('\0') != rename.npos) {
    throw Error("'" + std::string(rename) + "' is not of the form OLD:NEW");
  }
  settings.entryPoints.renames.emplace_back(rename);
}

void setNextStage(Settings& settings, std::string_view path) {
  if (settings.passOptions.nextStage) throw Error("there can be only one next stage");
  settings.passOptions.nextStage = readNextStage(std::string(path));
}

constexpr OptionFlag kEntryPointFlags[] = {
    {"--entry-point", "NAME", "Keep only this entry point, or NAME@STAGE such as main@frag; may be repeated",
     addEntryPointName<&EntryPointFlags::kept>},
    {"--rename-entry-point", "OLD:NEW", "Rename an entry point; may be repeated", addRename},
    {"--next-stage", "FILE", "Remove the work for outputs that the stage in FILE never reads", setNextStage},
    {"--next-stage-entry-point", "NAME", "Take only this entry point of FILE as the next stage; may be repeated",
     addEntryPointName<&EntryPointFlags::next>},
};

}  // namespace

std::span<const OptionFlag> entryPointFlags() { return kEntryPointFlags; }

}  // namespace spvopt
