// The defaults use the public builder and nothing else, so a user's callback can do all that they do.

#include "spvopt/promotion.hpp"

namespace spvopt::promotion {

Value defaultAllocate(Builder& builder, const Region& region) {
  if (region.spare) return region.spare;
  const Value type =
      region.elementCount == 1 ? region.elementType : builder.arrayType(region.elementType, region.elementCount);
  return builder.variable(region.storage, type, "");
}

bool defaultCopyIn(Builder& builder, const Region& /*region*/, Value /*storage*/) {
  builder.forEachCopied([&](Value original, Value promoted) { builder.store(promoted, builder.load(original)); });
  return true;
}

bool defaultCopyOut(Builder& builder, const Region& /*region*/, Value /*storage*/) {
  builder.forEachCopied([&](Value original, Value promoted) { builder.store(original, builder.load(promoted)); });
  return true;
}

bool defaultRelease(Builder& /*builder*/, const Region& /*region*/, Value /*storage*/) { return true; }

}  // namespace spvopt::promotion
