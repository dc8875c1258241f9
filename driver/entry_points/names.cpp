#include "driver/entry_points/names.hpp"

#include <map>
#include <numeric>
#include <set>

#include "driver/error.hpp"

namespace spvopt {
namespace {

class NameIndex {
 public:
  NameIndex(std::span<const EntryPointId> all, std::string_view owner) : all_(all), owner_(owner) {
    for (size_t i = 0; i < all.size(); ++i) positions_[all[i].name].push_back(i);
    // A name may itself hold an "@". The form with the stage wins, so that every entry point has a name of its own.
    for (size_t i = 0; i < all.size(); ++i) positions_[all[i].text()] = {i};
  }

  bool contains(const std::string& name) const { return positions_.contains(name); }

  const std::vector<size_t>& at(const std::string& name) const {
    if (contains(name)) return positions_.at(name);
    throw Error(std::string(owner_) + " has no entry point '" + name + "'; it has " + describeEntryPoints(all_));
  }

 private:
  std::span<const EntryPointId> all_;
  std::string_view owner_;
  std::map<std::string, std::vector<size_t>> positions_;
};

/// Returns the colon that ends the longest name that exists. Rust's names hold pairs of colons, so failing that, the
/// name that was meant ends at a colon that stands alone.
size_t findEndOfOldName(const NameIndex& index, const std::string& rename) {
  size_t guess = rename.rfind(':');
  for (size_t colon = rename.size() - 1; colon-- > 0;) {
    if (rename[colon] != ':') continue;
    if (index.contains(rename.substr(0, colon))) return colon;
    if (colon > 0 && rename[colon - 1] != ':' && rename[colon + 1] != ':') guess = colon;
  }
  return guess;
}

}  // namespace

std::vector<size_t> findEntryPoints(std::span<const EntryPointId> all, std::span<const std::string> names,
                                    std::string_view owner) {
  if (names.empty()) {
    std::vector<size_t> positions(all.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
  }
  const NameIndex index(all, owner);
  std::set<size_t> found;
  for (const std::string& name : names) found.insert(index.at(name).begin(), index.at(name).end());
  return {found.begin(), found.end()};
}

std::vector<EntryPointId> renameEntryPoints(std::span<const EntryPointId> all, std::span<const std::string> renames) {
  const NameIndex index(all, "the module");
  std::vector<EntryPointId> renamed(all.begin(), all.end());
  std::vector<bool> isRenamed(all.size());
  for (const std::string& rename : renames) {
    const size_t colon = findEndOfOldName(index, rename);
    const std::string name = rename.substr(colon + 1);
    for (const size_t position : index.at(rename.substr(0, colon))) {
      if (isRenamed[position] && renamed[position].name != name) {
        throw Error(all[position].text() + " cannot be renamed to both '" + renamed[position].name + "' and '" + name +
                    "'");
      }
      isRenamed[position] = true;
      renamed[position].name = name;
    }
  }
  return renamed;
}

}  // namespace spvopt
