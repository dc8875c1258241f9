#include "spv-fuzz/affine/counted_loop.hpp"

#include <algorithm>
#include <functional>
#include <optional>

namespace spvopt::fuzz {
namespace {

using std::string;

constexpr int64_t kMaxTrips = 140;

enum class Test : uint8_t { Exclusive, Inclusive, NotEqual };

struct LoopForm {
  bool isSigned;
  bool countsDown;
  bool testsLast;
  Test test;

  string relation() const {
    if (test == Test::NotEqual) return "!=";
    return string(countsDown ? ">" : "<") + (test == Test::Inclusive ? "=" : "");
  }

  bool holds(int64_t counter, int64_t limit) const {
    const auto read = [&](int64_t bits) {
      return isSigned ? int64_t{static_cast<int32_t>(bits)} : int64_t{static_cast<uint32_t>(bits)};
    };
    const int64_t left = countsDown ? read(counter) - read(limit) : read(limit) - read(counter);
    return test == Test::NotEqual ? left != 0 : left >= (test == Test::Inclusive ? 0 : 1);
  }
};

/// The numbers of a loop in one case.
struct Bounds {
  int64_t start;
  int64_t limit;
  int64_t trips;
};

/// Aims at `trips` trips between `low` and `low + trips * step`, and then runs the loop, since a counter that wraps may
/// end it sooner or later. Returns nullopt if it runs too long.
std::optional<Bounds> findBounds(const LoopForm& form, int64_t low, int64_t step, int64_t trips, int64_t slack) {
  const int64_t high = low + trips * step;
  const int64_t inset = (form.test == Test::NotEqual ? 0 : slack) + (form.test == Test::Inclusive ? 1 : 0);
  Bounds bounds = form.countsDown ? Bounds{high, low + inset, 0} : Bounds{low, high - inset, 0};
  if (form.testsLast) bounds.trips = 1;
  while (form.holds(bounds.start + bounds.trips * (form.countsDown ? -step : step), bounds.limit)) {
    if (++bounds.trips > kMaxTrips) return std::nullopt;
  }
  return bounds;
}

/// Returns a low end from which a counter that goes `distance` far ends near 2^31 or 2^32, or crosses it.
int64_t lowNearAWrap(Random& random, int64_t distance) {
  const int64_t boundary = int64_t{1} << random.between(31, 32);
  return boundary - (random.percent(50) ? distance + random.below(3) : random.below(distance + 1));
}

OpenLoop openLoop(Kernel& kernel, uint32_t granule, const std::function<int64_t()>& drawTrips) {
  Random& random = kernel.random;
  const LoopForm form{random.percent(35), random.percent(15), random.percent(10),
                      random.percent(70) ? Test::Exclusive : random.pick(std::array{Test::Inclusive, Test::NotEqual})};
  const int64_t step = random.percent(85) ? 1 : random.between(2, 4);
  const bool mayWrap = random.percent(15);
  const bool lowVaries = random.percent(12);
  const bool tripsVary = random.percent(80);
  const int64_t usualLow = form.isSigned && form.countsDown && form.test == Test::Inclusive ? -1 : 0;

  std::vector<Bounds> cases;
  while (cases.size() < kernel.caseCount()) {
    const int64_t trips = drawTrips();
    int64_t low = lowVaries ? int64_t{random.below(9)} - (form.isSigned ? 4 : 0) : usualLow;
    if (mayWrap && random.percent(70)) low = lowNearAWrap(random, trips * step);
    if (const auto bounds = findBounds(form, low, step, trips, random.below(step)))
      cases.resize(tripsVary ? cases.size() + 1 : kernel.caseCount(), *bounds);
  }
  const auto column = [&](int64_t Bounds::*field) { return kernel.perCase([&](size_t c) { return cases[c].*field; }); };

  const string name = kernel.newName("k");
  const string type = form.isSigned ? "int" : "uint";
  Variable counter{Variable::Kind::Counter, "uint(" + name + ")",
                   column(&Bounds::start),  kernel.always(form.countsDown ? -step : step),
                   column(&Bounds::trips),  granule};
  string start = kernel.number(counter.first, form.countsDown ? 60 : 8);
  string limit = kernel.number(column(&Bounds::limit), form.countsDown ? 8 : 60);
  if (!mayWrap && !form.countsDown && !form.testsLast && form.test == Test::Exclusive && random.percent(15)) {
    // An invocation starts later or ends sooner than the others, so its counter stays within the same ends.
    if (random.percent(60)) {
      start += random.pick(std::array{" + l.x", " + l.y", " + w.x", " + (l.x & 3u)"});
    } else {
      limit = "min(" + type + "(" + limit + "), " + type + random.pick(std::array{"(g.x + 30u))", "(g.y * 8u))"});
    }
    counter.count = kernel.perCase([&](size_t c) { return cases[c].limit - cases[c].start; });
    counter.step = kernel.always(1);
  }
  const string test = name + " " + form.relation() + " " + type + "(" + limit + ")";
  const string advance =
      name + (form.countsDown ? " -= " : " += ") + type + "(" + kernel.number(kernel.always(step), 4) + ")";
  const string after = random.percent(15) ? "\nsum += " + counter.text + ";" : "";
  kernel.write(type + " " + name + " = " + type + "(" + start + ");");
  kernel.write(form.testsLast ? "do {" : "for (; " + test + "; " + advance + ") {");
  return {counter, (form.testsLast ? "} while (" + advance + ", " + test + ");" : "}") + after};
}

}  // namespace

OpenLoop openLongLoop(Kernel& kernel) {
  Random& random = kernel.random;
  // The generator does not know the size that a pass picks, but a multiple of a large tile is one of all smaller tiles.
  const uint32_t tile = random.pick(std::array{4, 8, 16, 16, 32, 32, 32, 64, 64});
  return openLoop(kernel, tile, [&]() -> int64_t {
    if (random.percent(15)) return random.percent(30) ? random.below(2) : random.below(100);
    const int64_t whole = random.pick(std::array{tile, tile, 2 * tile, 64U});
    return random.percent(25) ? whole : whole + offByOne(random);
  });
}

OpenLoop openShortLoop(Kernel& kernel) {
  return openLoop(kernel, 4, [&] { return kernel.random.pick(std::array{1, 2, 2, 3, 3, 4}); });
}

OpenLoop openWindowLoop(Kernel& kernel, const PerCase& radius) {
  const std::string name = kernel.newName("d");
  kernel.write("for (int $d = -int($r); $d <= int($r); ++$d) {", {{"d", name}, {"r", kernel.number(radius, 15)}});
  return {{Variable::Kind::Counter, "uint(" + name + ")", kernel.perCase([&](size_t c) { return -radius[c]; }),
           kernel.always(1), kernel.perCase([&](size_t c) { return 2 * radius[c] + 1; }), 1},
          "}"};
}

}  // namespace spvopt::fuzz
