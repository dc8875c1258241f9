// Control over promotion: the passes that copy a piece of memory into narrower storage for a scope.
// --promote-storage copies to a local variable, and --copy-to-workgroup to Workgroup memory.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "spvopt/export.h"

namespace spvopt::promotion {

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;

  friend bool operator==(Binding, Binding) = default;
};

/// A type, a constant, a variable or a result in the module. It lasts for one call of optimize(), unless the promotion
/// that made it fails. A result can only be used in the callback, and the body, that emitted it.
struct Value {
  void* handle = nullptr;

  explicit operator bool() const { return handle != nullptr; }
  friend bool operator==(Value, Value) = default;
};

enum class Storage : uint8_t { Local, Workgroup };

/// The piece of memory that is promoted.
struct Region {
  /// Of its variable; may be empty.
  std::string name;
  /// Absent for Workgroup memory and physical pointers.
  std::optional<Binding> binding;
  /// Where it is promoted to.
  Storage storage = Storage::Local;
  /// Without layout decorations.
  Value elementType;
  /// The constant extents of its bounding box, outermost first. Empty for a single element.
  std::vector<uint32_t> shape;
  /// Its storage is an array of at least this many elements, padding included. For one, the element type will do.
  uint32_t elementCount = 1;
  /// Storage that fits and that an earlier scope has released, if the pass knows of any.
  Value spare;
};

/// Emits code at the place that a callback is for. A misuse, such as a store of the wrong type, ends the optimization
/// with an error.
class Builder {
 public:
  virtual Value uintType() = 0;
  virtual Value boolType() = 0;
  virtual Value arrayType(Value elementType, uint32_t length) = 0;
  /// A constant with these bits in each of its scalars.
  virtual Value constant(Value type, uint64_t bits) = 0;

  /// A new variable.
  virtual Value variable(Storage storage, Value type, std::string_view name) = 0;
  /// The global variable, or the local one of this function, with this name; no value if there is none.
  virtual Value findVariable(std::string_view name) = 0;

  /// A pointer to a member or an element of what `pointer` points to.
  virtual Value element(Value pointer, Value index) = 0;
  virtual Value load(Value pointer) = 0;
  /// Converts between types that differ only in their layout.
  virtual void store(Value pointer, Value value) = 0;
  /// Any operation whose operands are all ids, by its SPIR-V opcode. `type` is no value where there is no result.
  virtual Value emit(uint32_t opcode, Value type, const std::vector<Value>& operands) = 0;
  virtual void ifThen(Value condition, const std::function<void()>& body) = 0;

  // These two are for copy-in and copy-out, and give `body` pointers. Each emits a loop or calls `body` several times.
  // In Workgroup memory the invocations share the elements, in the same way for both.

  /// For each element of the storage that this copy may write or read.
  virtual void forEachElement(const std::function<void(Value promoted)>& body) = 0;
  /// For each element that must be copied. No other element of the original memory may be touched.
  virtual void forEachCopied(const std::function<void(Value original, Value promoted)>& body) = 0;

 protected:
  ~Builder() = default;
};

SPVOPT_API Value defaultAllocate(Builder& builder, const Region& region);
SPVOPT_API bool defaultCopyIn(Builder& builder, const Region& region, Value storage);
SPVOPT_API bool defaultCopyOut(Builder& builder, const Region& region, Value storage);
SPVOPT_API bool defaultRelease(Builder& builder, const Region& region, Value storage);

/// A callback fails by returning false, or no value. That promotion is then not made, and leaves no trace in the
/// module. Regions whose scopes overlap are all allocated before any of them is released.
struct Options {
  using Step = std::function<bool(Builder&, const Region&, Value storage)>;

  /// If there are any, only these are promoted. The same as --promote-bindings.
  std::vector<Binding> bindings;

  /// Returns a variable: Function or Private for Storage::Local, and Workgroup otherwise. One of the wrong type, or
  /// too small, is an error.
  std::function<Value(Builder&, const Region&)> allocate = defaultAllocate;
  /// Only called for a region that is read.
  Step copyIn = defaultCopyIn;
  /// Only called for a region that is written.
  Step copyOut = defaultCopyOut;
  Step release = defaultRelease;
};

}  // namespace spvopt::promotion
