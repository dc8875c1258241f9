#pragma once

#include <functional>
#include <optional>
#include <string>

#include "platform/fork/channel.hpp"
#include "platform/fork/child.hpp"

namespace spvrun {

/// Answers requests in a child process, so that a driver that crashes or hangs takes only one request with it.
/// The child starts with the first request and again after each failure; state that `serve` builds up, such as a
/// Device, lasts as long as the child. Drivers do not survive a fork, so the parent should open no device.
class Worker {
 public:
  using Serve = std::function<std::string(const std::string& request)>;

  Worker(Serve serve, double timeoutSeconds) : serve_(std::move(serve)), timeoutSeconds_(timeoutSeconds) {}
  ~Worker() { stop(); }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  /// Throws RunError if the child dies or does not answer in time, or with the message of what `serve` threw.
  std::string ask(const std::string& request) { return ask(request, timeoutSeconds_); }
  std::string ask(const std::string& request, double timeoutSeconds);
  /// Ends the child, if there is one. The next request starts another.
  void stop();

 private:
  void start();

  Serve serve_;
  double timeoutSeconds_;
  std::optional<spvopt::platform::ChildId> child_;
  spvopt::platform::Channel channel_;
};

}  // namespace spvrun
