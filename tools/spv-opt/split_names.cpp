#include "split_names.hpp"

#include <map>
#include <set>

#include "platform/path.hpp"

namespace spvopt {
namespace {

// With the suffixes, these stay within the 255 bytes that file systems allow a name.
constexpr size_t kMaxLabelBytes = 64;
constexpr size_t kMaxStemBytes = 160;

bool isUpperCase(char letter) { return letter >= 'A' && letter <= 'Z'; }

bool isPortable(char letter) {
  return isUpperCase(letter) || (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_' ||
         letter == '-';
}

/// Each run of other bytes becomes one underscore.
std::string portableLabel(const std::string& name) {
  std::string label;
  for (size_t i = 0; i < name.size() && label.size() < kMaxLabelBytes; ++i) {
    if (isPortable(name[i])) {
      label += name[i];
    } else if (i == 0 || isPortable(name[i - 1])) {
      label += '_';
    }
  }
  return label.empty() ? "_" : label;
}

std::string foldCase(std::string text) {
  for (char& letter : text) letter = isUpperCase(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
  return text;
}

std::vector<std::string> uniqueLabels(std::span<const EntryPointId> entryPoints) {
  std::map<std::string, std::set<ExecutionModel>> stages;
  for (const auto& [name, stage] : entryPoints) stages[foldCase(portableLabel(name))].insert(stage);

  std::vector<std::string> labels;
  // This holds each label that is taken, with the last number that was tried after it.
  std::map<std::string, size_t> taken;
  for (const auto& [name, stage] : entryPoints) {
    std::string wanted = portableLabel(name);
    if (stages[foldCase(wanted)].size() > 1) wanted += "-" + stageName(stage);
    std::string label = wanted;
    while (!taken.emplace(foldCase(label), 1).second) label = wanted + "-" + std::to_string(++taken[foldCase(wanted)]);
    labels.push_back(std::move(label));
  }
  return labels;
}

}  // namespace

std::vector<std::string> labelsOf(const SplitOutcome& split) {
  // Where several are renamed alike, as to "main", only their old names tell them apart.
  std::map<EntryPointId, size_t> counts;
  for (const EntryPointId& entryPoint : split.renamed) ++counts[entryPoint];
  std::vector<EntryPointId> named = split.renamed;
  for (size_t i = 0; i < named.size(); ++i) {
    if (counts[named[i]] > 1) named[i] = split.original[i];
  }
  const std::vector<std::string> all = uniqueLabels(named);
  std::vector<std::string> labels;
  for (const SplitOutcome::Part& part : split.parts) labels.push_back(all[part.position]);
  return labels;
}

std::string splitPath(const std::string& wholePath, const std::string& label, std::string_view extension) {
  const size_t stemStart = platform::folderOf(wholePath).size();
  size_t stemEnd = wholePath.size() - (wholePath.ends_with(extension) ? extension.size() : 0);
  if (stemEnd - stemStart > kMaxStemBytes) {
    const auto continuesCharacter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; };
    stemEnd = stemStart + kMaxStemBytes;
    while (stemEnd > stemStart + 1 && continuesCharacter(wholePath[stemEnd])) --stemEnd;
  }
  return wholePath.substr(0, stemEnd).append(".").append(label).append(extension);
}

std::string withoutLabel(const std::string& path, std::string_view extension) {
  if (!path.ends_with(extension) || path.size() == extension.size()) return {};
  const size_t dot = path.rfind('.', path.size() - extension.size() - 1);
  if (dot == path.npos || dot < platform::folderOf(path).size()) return {};
  return path.substr(0, dot + 1).append(extension);
}

}  // namespace spvopt
