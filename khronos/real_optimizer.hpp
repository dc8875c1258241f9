#pragma once

#include <cstdint>
#include <memory>
#include <ostream>
#include <span>
#include <vector>

#include "driver/settings.hpp"
#include "khronos/pass_token.hpp"

namespace spvopt::khronos {

/// Where the caller wants to see the passes at work. Each may be null.
struct Streams {
  std::ostream* modules = nullptr;
  std::ostream* times = nullptr;
};

/// An Optimizer of the real library, for passes that we lack.
class RealOptimizer {
 public:
  /// `consumer` must outlive this object. It may be empty, and may change.
  explicit RealOptimizer(const spvtools::MessageConsumer& consumer);
  RealOptimizer(const RealOptimizer&) = delete;
  RealOptimizer& operator=(const RealOptimizer&) = delete;
  ~RealOptimizer();

  /// Takes a token of the real library.
  void add(PassToken&& token);
  /// Returns false, and tells the consumer why, if the real library refuses the flag.
  bool add(const PassRequest& request);

  std::vector<const char*> passNames() const;

  /// Returns false, and tells the consumer why, if `words` is invalid or a pass fails.
  bool run(std::vector<uint32_t>& words, const Settings& settings, const Streams& streams, bool validatesInput);

 private:
  std::unique_ptr<spvtools::Optimizer> optimizer_;
};

}  // namespace spvopt::khronos
