#include "spv-run/worker.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <utility>

#include "spv-run/data/scalar.hpp"
#include "spv-run/error.hpp"

namespace spvrun {
namespace {

namespace platform = spvopt::platform;

// The first character of an answer.
constexpr char kReturned = '+';
constexpr char kThrew = '-';

[[noreturn]] void serveForever(const platform::Channel& channel, const Worker::Serve& serve) {
  // The driver must not spin on after the parent has gone.
  std::thread([&channel] {
    channel.waitUntilClosed();
    std::_Exit(0);
  }).detach();

  while (const auto request = channel.receive()) {
    std::string answer;
    try {
      answer = kReturned + serve(*request);
    } catch (const std::exception& error) {
      answer = kThrew + std::string(error.what());
    }
    std::fflush(nullptr);
    if (!channel.send(answer)) break;
  }
  std::_Exit(0);
}

}  // namespace

void Worker::start() {
  auto ends = platform::Channel::connectedPair();
  child_ = platform::forkChild([&] {
    ends.first = {};
    serveForever(ends.second, serve_);
  });
  channel_ = std::move(ends.first);
}

void Worker::stop() {
  if (child_) platform::killChild(*std::exchange(child_, std::nullopt));
  channel_ = {};
}

std::string Worker::ask(const std::string& request, double timeoutSeconds) {
  if (!child_) start();
  const auto milliseconds = static_cast<int>(std::min(timeoutSeconds * 1000, 2e9));
  if (channel_.send(request) && !channel_.waitForMessage(milliseconds)) {
    stop();
    throw RunError("no result after " + formatScalar(kF32, fromNumber(kF32, timeoutSeconds)) + " s");
  }
  const auto answer = channel_.receive();
  if (!answer) {
    const platform::ChildEnd end = platform::killChild(*std::exchange(child_, std::nullopt));
    throw RunError("the run crashed: " + (end.signal.empty() ? "it exited" : end.signal));
  }
  if (answer->front() == kReturned) return answer->substr(1);
  stop();  // Its device may be lost.
  throw RunError(answer->substr(1));
}

}  // namespace spvrun
