#include "passes/reassociate/earlier_sums.hpp"

#include <algorithm>

#include "analysis/target.hpp"
#include "ir/bits.hpp"

namespace spvopt::reassociation {
namespace {

/// A basis holds a register until its last use, so it is taken only from this many instructions back.
constexpr std::uint32_t kMaxDistance = target::kRegisterBudget;

std::uint64_t hashOfEntries(const LinearForm& form) {
  std::uint64_t hash = 0;
  for (const auto& [value, coefficient] : form.entries) hash = mixHash(mixHash(hash, value->index()), coefficient);
  return hash;
}

/// Returns false if the form is full.
bool addEntry(LinearForm& form, const Instruction* value, std::uint64_t coefficient) {
  auto* like = std::ranges::find(form.entries, value, &LinearForm::Entry::value);
  if (like != form.entries.end()) {
    like->coefficient += coefficient;
    return true;
  }
  if (form.entries.size() == form.entries.capacity()) return false;
  form.entries.push_back({value, coefficient});
  return true;
}

}  // namespace

std::optional<LinearForm> EarlierSums::formOf(const Tree& tree) const {
  if (tree.hasCancelled || tree.terms.empty()) return std::nullopt;
  LinearForm form{{}, tree.constant};
  for (const Term& term : tree.terms) {
    const LinearForm* inner = forms_.find(term.value);
    if (!inner) {
      if (!addEntry(form, term.value, term.coefficient)) return std::nullopt;
      continue;
    }
    form.constant += term.coefficient * inner->constant;
    for (const auto& [value, coefficient] : inner->entries) {
      if (!addEntry(form, value, term.coefficient * coefficient)) return std::nullopt;
    }
  }
  for (LinearForm::Entry& entry : form.entries) {
    entry.coefficient &= onesOf(tree.root()->type()->scalarType()->width());
    if (entry.coefficient == 0) return std::nullopt;
  }
  std::ranges::sort(form.entries, {}, [](const LinearForm::Entry& entry) { return entry.value->index(); });
  return form;
}

std::optional<EarlierSums::Basis> EarlierSums::findBasis(const LinearForm& form, const Instruction& root,
                                                         std::uint32_t position) const {
  const auto found = candidates_.find(hashOfEntries(form));
  if (found == candidates_.end() || position - found->second.position > kMaxDistance) return std::nullopt;
  Instruction* value = found->second.value;
  // A basis from outside a loop would be live in all of that loop.
  if (!flow_->dominates(value->block(), root.block()) || flow_->loopOf(value->block()) != flow_->loopOf(root.block()))
    return std::nullopt;
  const LinearForm& earlier = *forms_.find(value);
  if (!std::ranges::equal(earlier.entries, form.entries)) return std::nullopt;
  return Basis{value, form.constant - earlier.constant};
}

void EarlierSums::add(Instruction* value, const LinearForm& form, std::uint32_t position) {
  forms_[value] = form;
  candidates_[hashOfEntries(form)] = {value, position};
}

}  // namespace spvopt::reassociation
