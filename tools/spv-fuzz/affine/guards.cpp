#include "spv-fuzz/affine/guards.hpp"

#include <algorithm>

namespace spvopt::fuzz {
namespace {

using std::string;

constexpr std::string_view kGridGuards[] = {
    "if (g.y >= $h || g.x >= $w) return; {",
    "if (g.y >= $h || g.x >= $w) return; {",
    "if (g.x >= $w) return;\nif ($h <= g.y) return; {",
    "if (!(g.x < $w && $h > g.y)) return; {",
    "if (int(g.x) > int($w) - 1 || int(g.y) >= int($h)) { dst[id] = 1u; return; } {",
    "if (any(greaterThanEqual(g.xy, uvec2($w, $h)))) return; {",
    "if (!all(lessThan(ivec2(g.xy), ivec2($w, $h)))) return; {",
    "if (g.x < $w && g.y < $h) {",
    "if (g.x + 1u <= $w && !(g.y >= $h)) {",
    "if (all(lessThan(g.xy, uvec2($w, $h)))) {",
};

/// Each reads `$at($i)` only if `$i` is below `$n`.
constexpr std::string_view kGuardedReads[] = {
    "if ($i >= $n) $leave\nsum = sum * 3u + $at($i);",
    "if ($i >= $n) $leave\nsum = sum * 3u + $at($i);",
    "if ($i < $n) sum = sum * 3u + $at($i); else $leave",
    "if (!($n > $i)) $leave\nsum = sum * 3u + $at($i);",
    "if ($i > $n - 1u) $leave\nsum = sum * 3u + $at($i);",
    "if (int($i) < 0 || int($i) >= int($n)) $leave\nsum = sum * 3u + $at(int($i));",
    "if ($i < $n) sum = sum * 3u + $at($i);",
    "sum = sum * 3u + ($i < $n ? $at($i) : 0u);",
    "sum = sum * 3u + (int($i) > -1 && int($i) <= int($n) - 1 ? $at($i) : 0u);",
    "sum = sum * 3u + $at(min($i, $n - 1u));",
    "sum = sum * 3u + $at(clamp($i, 0u, $n - 1u));",
    "sum = sum * 3u + $at(clamp(int($i), 0, int($n) - 1));",
    "sum = sum * 3u + $at(max(min(int($n) - 1, int($i)), 0));",
    "sum = sum * 3u + $at($i < $n ? $i : $n - 1u);",
    "sum = sum * 3u + $at(int($i) < 0 ? 0u : int($i) >= int($n) ? $n - 1u : $i);",
};

/// Each reads the pixel `$p` only if it is inside an image of the size `$s`.
constexpr std::string_view kImageReads[] = {
    "$p = clamp($p, ivec2(0), $s - 1);\nsum = sum * 3u + $at($p.y * $s.x + $p.x);",
    "$p = min(max($p, 0), $s - ivec2(1));\nsum = sum * 3u + $at($p.y * $s.x + $p.x);",
    "sum = sum * 3u + $at(clamp($p.y, 0, $s.y - 1) * $s.x + clamp($p.x, 0, $s.x - 1));",
    "sum = sum * 3u + $at(clamp($p.x, 0, $s.x - 1) * $s.y + min(uint($p.y), uint($s.y) - 1u));",
    "if ($p.x >= 0 && $p.y >= 0 && $p.x < $s.x && $p.y < $s.y) sum = sum * 3u + $at($p.y * $s.x + $p.x);",
    "sum = sum * 3u + (all(lessThan(uvec2($p), uvec2($s))) ? $at($p.y * $s.x + $p.x) : 0u);",
    "if (any(lessThan($p, ivec2(0))) || !all(lessThan($p, $s))) $leave\nsum = sum * 3u + $at($p.y * $s.x + $p.x);",
};

int64_t highestOfAllCases(const AffineSum& sum) {
  int64_t highest = 0;
  for (size_t c = 0; c < sum.offset.size(); ++c) highest = std::max(highest, sum.range(c).high);
  return highest;
}

void overflowSomeCases(AffineSum& sum, Random& random) {
  for (size_t c = 0; c < sum.offset.size(); ++c) {
    if (random.percent(40)) sum.overflow(c, random);
  }
}

/// Returns a length that holds the far corner of a box, give or take one.
int64_t lengthNearCorner(const AffineSum& index, size_t c, Random& random) {
  const int64_t corner = index.randomBox(c, random).high;
  return std::max<int64_t>(corner + 1 + offByOne(random), 1);
}

string declare(Kernel& kernel, const string& value) {
  string name = kernel.newName("i");
  kernel.write("uint $i = $value;", {{"i", name}, {"value", value}});
  return name;
}

string plus(const string& name, uint32_t tap) {
  return tap == 0 ? name : "(" + name + " + " + std::to_string(tap) + "u)";
}

}  // namespace

string comparison(Kernel& kernel, AffineSum sum) {
  Random& random = kernel.random;
  sum.startAtZero();
  if (random.percent(20)) overflowSomeCases(sum, random);
  if (random.percent(40)) {
    for (size_t c = 0; c < kernel.caseCount(); ++c) {
      const Interval box = sum.randomBox(c, random);
      const int64_t boundary = int64_t{1} << random.between(31, 32);
      const int64_t atBoundary = random.pick(std::array{box.low, box.high, box.high + 1, (box.low + box.high) / 2});
      sum.offset[c] += boundary - atBoundary + offByOne(random);
    }
  }
  const bool isUpperLimit = random.percent(65);
  const PerCase limits = kernel.perCase([&](size_t c) {
    const Interval box = random.percent(50) ? sum.range(c) : sum.randomBox(c, random);
    return (isUpperLimit ? box.high : box.low) + offByOne(random);
  });
  const string type = random.percent(40) ? "int(" : "uint(";
  const string value = type + sum.text(kernel) + ")";
  const string limit = type + kernel.number(limits, 70) + ")";
  const string& less = isUpperLimit ? value : limit;
  const string& greater = isUpperLimit ? limit : value;
  if (random.percent(6)) return value + " != " + limit;
  const string orEqual = random.percent(50) ? "= " : " ";
  return random.percent(60) ? less + " <" + orEqual + greater : greater + " >" + orEqual + less;
}

string openGridGuard(Kernel& kernel, Variable& x, Variable& y) {
  Random& random = kernel.random;
  const auto narrow = [&](Variable& id) {
    const PerCase limits = kernel.perCase([&](size_t c) -> int64_t {
      if (id.count[c] == 1) return 1;
      const int64_t edge = id.count[c] - (id.count[c] > id.granule && random.percent(30) ? id.granule : 0);
      return random.percent(20) ? edge - random.below(id.granule) : edge + offByOne(random);
    });
    id.count = kernel.perCase([&](size_t c) { return std::min(id.count[c], limits[c]); });
    return kernel.number(limits, 80);
  };
  const std::string_view guard = random.pick(kGridGuards);
  kernel.write(guard, {{"w", narrow(x)}, {"h", narrow(y)}});
  return "}";
}

void writePlainReads(Kernel& kernel, AffineSum index, uint32_t taps) {
  index.startAtZero();
  const Source source = kernel.source(highestOfAllCases(index) + taps);
  if (kernel.random.percent(20)) {
    for (size_t c = 0; c < kernel.caseCount(); ++c) index.offset[c] += source.length - taps - index.range(c).high;
  }
  const string name = declare(kernel, index.text(kernel));
  for (uint32_t tap = 0; tap < taps; ++tap)
    kernel.write("sum = sum * 3u + $at($i);", {{"at", source.element}, {"i", plus(name, tap)}});
}

void writeGuardedReads(Kernel& kernel, AffineSum index, uint32_t taps, const string& leave) {
  Random& random = kernel.random;
  index.startAtZero();
  const int64_t length = random.percent(70) ? highestOfAllCases(index) + taps : lengthNearCorner(index, 0, random);
  const Source source = kernel.source(length - random.below(2));
  string limit = source.lengthText;
  if (random.percent(30)) {
    const auto limitOf = [&](size_t c) { return std::min(lengthNearCorner(index, c, random), source.length); };
    limit = kernel.number(kernel.perCase(limitOf), 80);
  } else if (random.percent(60)) {
    // All cases share the buffer, so it is the index that moves to its ends.
    for (size_t c = 0; c < kernel.caseCount(); ++c) {
      const Interval box = index.randomBox(c, random);
      index.offset[c] += random.percent(70) ? source.length - taps - box.high : -box.low;
      index.offset[c] += offByOne(random);
    }
  }
  if (random.percent(20)) overflowSomeCases(index, random);
  const string name = declare(kernel, index.text(kernel));
  const std::string_view read = random.pick(kGuardedReads);
  for (uint32_t tap = 0; tap < taps; ++tap)
    kernel.write(read, {{"at", source.element}, {"i", plus(name, tap)}, {"n", limit}, {"leave", leave}});
}

void writeImageRead(Kernel& kernel, AffineSum x, AffineSum y, const string& leave) {
  Random& random = kernel.random;
  const bool isShifted = random.percent(60);
  const auto extentOf = [&](AffineSum& coordinate) {
    if (isShifted) coordinate.startAtZero();
    return kernel.perCase([&](size_t c) {
      if (isShifted) coordinate.offset[c] += offByOne(random);
      return random.percent(50) ? std::max<int64_t>(coordinate.range(c).high + 1 + offByOne(random), 1)
                                : lengthNearCorner(coordinate, c, random);
    });
  };
  const PerCase width = extentOf(x);
  const PerCase height = extentOf(y);
  const Source source = kernel.source(std::ranges::max(kernel.perCase([&](size_t c) { return width[c] * height[c]; })));
  const string pixel = kernel.newName("pixel");
  const string size = kernel.newName("size");
  kernel.write("ivec2 $p = ivec2($x, $y), $s = ivec2($w, $h);", {{"p", pixel},
                                                                 {"s", size},
                                                                 {"x", x.text(kernel)},
                                                                 {"y", y.text(kernel)},
                                                                 {"w", kernel.number(width, 80)},
                                                                 {"h", kernel.number(height, 80)}});
  kernel.write(random.pick(kImageReads), {{"p", pixel}, {"s", size}, {"at", source.element}, {"leave", leave}});
}

}  // namespace spvopt::fuzz
