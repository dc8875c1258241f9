#include "ir/side_table.hpp"

namespace spvopt {

void InstructionSet::clear() {
  for (const std::uint32_t index : table_.members) table_.numbers[index] = 0;
  table_.members.clear();
}

void InstructionSet::grow() {
  constexpr std::size_t kHeadroom = 256;
  std::vector<Module::SpareTable>& spares = module_.spareTables();
  if (table_.numbers.empty() && !spares.empty()) {
    table_ = std::move(spares.back());
    spares.pop_back();
  }
  const std::size_t needed = module_.indexBound();
  if (table_.numbers.size() < needed) table_.numbers.resize(needed + needed / 8 + kHeadroom);
  table_.members.reserve(kHeadroom);
}

// The list of spares never grows here, as a destructor must not run out of memory.
void InstructionSet::giveBack() noexcept {
  std::vector<Module::SpareTable>& spares = module_.spareTables();
  if (spares.size() == spares.capacity()) return;
  clear();
  spares.push_back(std::move(table_));
}

}  // namespace spvopt
