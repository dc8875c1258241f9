#pragma once

#include <array>
#include <memory>

#include "ir/arena.hpp"
#include "ir/function.hpp"

namespace spvopt {

struct WritableBuffers;

/// The parts of a module outside its functions, in the order in which they are written.
enum class Section : std::uint8_t {
  Capabilities,
  Extensions,
  Imports,
  MemoryModel,
  EntryPoints,
  ExecutionModes,
  Sources,    ///< OpString, OpSource and their like.
  Processes,  ///< OpModuleProcessed.
  Groups,     ///< Decoration groups. prepareForPasses() dissolves them.
  Globals,    ///< Types, constants and variables, in any order: the writer puts each before its users.
  Trailing,   ///< The instructions between and after the functions.
};

/// Iterates over the items that are not erased. The loop body may erase items, and append ones that are then visited.
template <class Item>
class LiveRange {
 public:
  explicit LiveRange(const std::vector<Item*>& items) : items_(&items) { skipErased(); }
  LiveRange begin() const { return *this; }
  static std::nullptr_t end() { return nullptr; }
  Item* operator*() const { return (*items_)[at_]; }
  void operator++() {
    ++at_;
    skipErased();
  }
  bool operator!=(std::nullptr_t) const { return !empty(); }
  bool empty() const { return at_ >= items_->size(); }

 private:
  void skipErased() {
    while (!empty() && (*items_)[at_]->isErased()) ++at_;
  }
  const std::vector<Item*>* items_;
  std::size_t at_ = 0;
};

constexpr std::uint32_t spirvVersion(std::uint32_t major, std::uint32_t minor) { return major << 16 | minor << 8; }

struct ModuleHeader {
  std::uint32_t version = spirvVersion(1, 0);
  std::uint32_t generator = 0;
  std::uint32_t idBound = 1;
  std::uint32_t schema = 0;
  /// Makes the writer number all ids afresh and densely.
  bool compactIds = false;
};

/// Owns all instructions of one SPIR-V module. ir/types.hpp and ir/constants.hpp make its types and constants.
class Module {
 public:
  Module();
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  ModuleHeader header;

  LiveRange<Instruction> section(Section section) const { return LiveRange(sections_[static_cast<int>(section)]); }
  LiveRange<Instruction> globals() const { return section(Section::Globals); }
  /// The operands of an entry point are its execution model, function, name and interface.
  LiveRange<Instruction> entryPoints() const { return section(Section::EntryPoints); }
  LiveRange<Function> functions() const { return LiveRange(functions_); }
  /// Puts a new instruction at the end of `section`.
  Instruction* add(Section section, Instruction* instruction);

  /// Whether the module declares the capability itself. One that is only implied by another does not count.
  bool hasCapability(Capability capability) const;
  /// The constants with the decoration BuiltIn WorkgroupSize, which overrides the execution modes.
  LiveRange<Instruction> workgroupSizeConstants() const { return LiveRange(workgroupSizeConstants_); }
  /// Whether anything is decorated Invariant. Another module may then have to compute the very same bits.
  bool hasInvariantOutputs() const { return hasInvariantOutputs_; }
  MemoryModel memoryModel() const { return memoryModel_; }
  bool hasPhysicalAddressing() const {
    return addressing_ == AddressingModel::Physical32 || addressing_ == AddressingModel::Physical64;
  }
  /// Whether the rules of structured control flow apply. In a kernel, merge declarations are only hints.
  bool isStructured() const { return memoryModel_ != MemoryModel::OpenCL; }

  /// Creates an instruction that is not yet in a block or section. `type` is null if there is no result type.
  Instruction* create(Op op, Type* type, Operands operands);
  /// Copies `original` with its annotations and location. The copy is not yet in a block or section.
  Instruction* clone(const Instruction& original);
  /// Returns the undecorated type, constant or OpUndef with this definition, and adds it to the globals if need be.
  Instruction* intern(Op op, Type* type, Operands operands);
  /// Turns `instruction` into another operation with the same result. `operands` may overlap its own.
  void rewrite(Instruction* instruction, Op op, Operands operands);
  void appendOperands(Instruction* instruction, Operands operands);

  /// Allocates an empty instruction of the class that `op` needs, with room for `capacity` operands. A function is also
  /// added to the module. The reader uses this to refer to instructions before it knows their operands.
  Instruction* allocate(Op op, std::size_t capacity, std::uint32_t inputId);
  /// Moves the blocks and instructions of `function` into contiguous memory, in order. The old objects count as
  /// replaced and the blocks get new numbers, so this may only be called between passes.
  void relocate(Function& function);
  /// Every instruction's index() is less than this.
  std::uint32_t indexBound() const { return indexBound_; }

  /// `operands` are those after the target.
  void annotate(Instruction* target, Op op, Operands operands);
  void decorate(Instruction* target, Decoration decoration, Operands arguments = {});
  /// Adds a decoration without arguments, unless it is there.
  void decorateOnce(Instruction* target, Decoration decoration);
  void setName(Instruction* target, std::string_view name);
  template <class Predicate>
  void removeAnnotations(Instruction* target, Predicate shouldGo) {
    std::vector<const Annotation*> kept;
    for (const Annotation& annotation : target->annotations()) {
      if (!shouldGo(annotation)) kept.push_back(&annotation);
    }
    setAnnotations(target, kept);
  }
  /// Adds an instruction to Section::Groups, and gives it the next place in the order of annotations.
  void addGroupInstruction(Instruction* instruction);
  /// For each instruction of Section::Groups, its place among the annotations.
  const std::vector<std::uint32_t>& groupOrder() const { return groupOrder_; }

  /// The result is a copy, because the table may grow and move.
  Location location(LocationId id) const { return locations_[static_cast<std::size_t>(id)]; }
  bool hasLocations() const { return locations_.size() > 1; }
  LocationId addLocation(const Location& location);

  /// Side tables borrow this memory and return it zeroed, so that none takes time linear in the size of the module.
  struct SpareTable {
    std::vector<std::uint32_t> numbers;  ///< One more than the number of each member, by Instruction::index().
    std::vector<std::uint32_t> members;
  };
  std::vector<SpareTable>& spareTables() const { return spareTables_; }
  /// Where Aliasing keeps its list of writable buffers. Any change to the decorations of a global empties it.
  std::shared_ptr<const WritableBuffers>& writableBuffersCache() const { return writableBuffers_; }

 private:
  class Interner;

  Operand* allocateOperands(std::size_t count);
  template <class Item>
  Item* relocateOne(Item* old);
  void prependAnnotation(Instruction* target, const Annotation& annotation);
  void setAnnotations(Instruction* target, const std::vector<const Annotation*>& annotations);

  Arena arena_;
  Arena blockArena_;  // Many walks visit only blocks, and so miss the cache less if those lie together.
  Type noType_;
  std::uint32_t indexBound_ = 1;
  std::array<std::vector<Instruction*>, static_cast<int>(Section::Trailing) + 1> sections_;
  std::vector<Function*> functions_;
  std::vector<Instruction*> workgroupSizeConstants_;
  AddressingModel addressing_ = AddressingModel::Logical;
  MemoryModel memoryModel_ = MemoryModel::GLSL450;
  bool hasInvariantOutputs_ = false;
  std::uint32_t annotationCount_ = 0;
  std::vector<std::uint32_t> groupOrder_;
  std::vector<Location> locations_;
  std::unique_ptr<Interner> interner_;
  mutable std::vector<SpareTable> spareTables_;
  mutable std::shared_ptr<const WritableBuffers> writableBuffers_;
};

}  // namespace spvopt
