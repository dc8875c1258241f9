// The affine family: kernels for tiling and loop versioning. Most are regular, as matrix products and convolutions are,
// so that one test of the corners can stand for all their guards.

#include "spv-fuzz/affine/counted_loop.hpp"
#include "spv-fuzz/affine/guards.hpp"
#include "spv-fuzz/affine/irregular.hpp"

namespace spvopt::fuzz {
namespace {

using std::string;

class RegularGenerator {
 public:
  explicit RegularGenerator(Random& random)
      : random_(random),
        kernel_(random),
        grid_{globalId(0), globalId(1)},
        guardChance_(random.pick(std::array{0, 60, 100})) {}

  Program run() && {
    string tails;
    if (random_.percent(55)) tails = openGridGuard(kernel_, grid_[0], grid_[1]);
    if (random_.percent(12)) kernel_.write("if (!($test)) return;", {{"test", condition()}});
    if (random_.percent(8)) {
      kernel_.write("if ($test) {", {{"test", condition()}});
      tails += "}";
    }
    phase();
    if (random_.percent(10)) phase();
    kernel_.write(tails);
    return std::move(kernel_).finish();
  }

 private:
  Variable id(string text, uint32_t count, uint32_t granule) const {
    return {Variable::Kind::Id, std::move(text), kernel_.always(0), kernel_.always(1), kernel_.always(count), granule};
  }

  Variable globalId(uint32_t axis) const {
    return id(axis == 0 ? "g.x" : "g.y", kernel_.size(axis) * kernel_.workgroups(axis), kernel_.size(axis));
  }

  /// Returns an id that picks the invocation's row or column.
  Variable idAlong(uint32_t axis) {
    const string component = axis == 0 ? ".x" : ".y";
    const uint32_t size = kernel_.size(axis);
    const uint32_t rows = (kernel_.invocations() + 7) / 8;
    switch (random_.below(20)) {
    case 0: return id("l" + component, size, size);
    case 1: {
      Variable spelledOut = grid_[axis];
      spelledOut.text = "(w" + component + " * gl_WorkGroupSize" + component + " + l" + component + ")";
      return spelledOut;
    }
    case 2:
      return axis == 0 ? id("(gl_LocalInvocationIndex % 8u)", 8, 8) : id("(gl_LocalInvocationIndex / 8u)", rows, rows);
    default: return grid_[axis];
    }
  }

  PerCase pitch() {
    const bool mayBeNegative = random_.percent(15);
    const auto draw = [&](size_t) {
      const int64_t magnitude = random_.percent(90) ? random_.between(16, 140) : random_.below(4);
      return mayBeNegative && random_.percent(60) ? -magnitude : magnitude;
    };
    return random_.percent(60) ? kernel_.perCase(draw) : kernel_.always(draw(0));
  }

  /// Returns a sum of an id and the counters. One of its terms usually has a pitch, as in `row * pitch + k`.
  AffineSum index(uint32_t axis) {
    AffineSum sum{.offset = kernel_.always(0)};
    const auto add = [&](const Variable& variable) {
      sum.terms.push_back({variable, kernel_.always(random_.percent(90) ? 1 : random_.pick(std::array{-1, 2}))});
    };
    if (random_.percent(95)) add(idAlong(axis));
    if (random_.percent(4)) add(idAlong(1 - axis));
    for (const Variable& counter : counters_) {
      if (random_.percent(95)) add(counter);
    }
    // In a workgroup of one row, only a sliding window is reused.
    if (sum.terms.empty() || !random_.percent(kernel_.size(1) > 1 ? 90 : 30)) return sum;
    const bool isRowMajor = random_.percent(75);
    (isRowMajor == (axis == 1) ? sum.terms.front() : sum.terms.back()).factor = pitch();
    return sum;
  }

  string condition() {
    const auto simple = [&] {
      if (random_.percent(75)) return comparison(kernel_, index(random_.below(2)));
      return kernel_.number(kernel_.perCase([&](size_t) { return random_.below(4); }), 100) + " != 0u";
    };
    string text = simple();
    if (random_.percent(20)) {
      text += random_.percent(60) ? " && " : " || ";
      text += simple();
    }
    return text;
  }

  string leave() {
    if (counters_.empty() || random_.percent(50))
      return random_.percent(70) ? "return;" : "{ dst[id] = ~sum; return; }";
    return random_.percent(60) ? "break;" : "continue;";
  }

  void reads(uint32_t axis, uint32_t taps) {
    AffineSum sum = index(axis);
    if (!random_.percent(guardChance_)) return writePlainReads(kernel_, std::move(sum), taps);
    writeGuardedReads(kernel_, std::move(sum), taps, leave());
  }

  /// Writes a product of a row and a column, with other guards and stores now and then.
  void productBody() {
    if (random_.percent(15)) kernel_.write("if (!($test)) $leave", {{"test", condition()}, {"leave", leave()}});
    const bool isGuarded = random_.percent(10);
    if (isGuarded) kernel_.write("if ($test) {", {{"test", condition()}});
    reads(1, 1);
    if (random_.percent(85)) reads(0, random_.percent(92) ? 1 : 2);
    if (isGuarded) kernel_.write(random_.percent(50) ? "}" : "} else sum ^= 85u;");
    switch (random_.below(25)) {
    case 0:
    case 1: return kernel_.write("dst[id] += sum;\nsum ^= dst[id] >> 7;");
    case 2:
    case 3:
    case 4: return kernel_.write("if (id >= uint(total.length())) $leave\ntotal[id] += sum;", {{"leave", leave()}});
    case 5: return kernel_.write("if ((sum & 63u) == 5u) $leave", {{"leave", leave()}});
    case 6:
    case 7: return kernel_.write("sum += $test ? 1u : 9u;", {{"test", condition()}});
    default: return;
    }
  }

  template <class Body>
  void inside(const OpenLoop& loop, Body body) {
    counters_.push_back(loop.counter);
    body();
    counters_.pop_back();
    kernel_.write(loop.tail);
  }

  void product() {
    inside(openLongLoop(kernel_), [&] { productBody(); });
  }

  void window() {
    const PerCase radius = random_.percent(35) ? kernel_.perCase([&](size_t) { return random_.below(4); })
                                               : kernel_.always(random_.pick(std::array{1, 2, 2, 3}));
    const auto coordinate = [&](uint32_t axis, const Variable& counter) {
      return AffineSum{{{grid_[axis], kernel_.always(1)}, {counter, kernel_.always(1)}}, kernel_.always(0)};
    };
    inside(openWindowLoop(kernel_, radius), [&] {
      const AffineSum y = coordinate(1, counters_.back());
      inside(openWindowLoop(kernel_, radius),
             [&] { writeImageRead(kernel_, coordinate(0, counters_.back()), y, leave()); });
    });
  }

  void phase() {
    switch (random_.below(25)) {
    case 0:
    case 1:
    case 2: return window();
    case 3:
    case 4: return inside(openShortLoop(kernel_), [&] { product(); });
    case 5:
      return inside(openLongLoop(kernel_),
                    [&] { inside(openShortLoop(kernel_), [&] { reads(random_.below(2), 1); }); });
    case 6: return reads(0, random_.between(8, 10));
    default: return product();
    }
  }

  Random& random_;
  Kernel kernel_;
  /// The global ids along x and y, with the values that the guards so far let through.
  std::array<Variable, 2> grid_;
  uint32_t guardChance_;
  std::vector<Variable> counters_;
};

}  // namespace

Program generateAffine(Random& random) {
  return random.percent(12) ? generateIrregularKernel(random) : RegularGenerator(random).run();
}

}  // namespace spvopt::fuzz
