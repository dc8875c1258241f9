#include <cstdio>
#include <filesystem>
#include <map>
#include <set>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "spv-run/cli/commands.hpp"
#include "spv-run/compare/blame.hpp"
#include "spv-run/worker.hpp"

namespace spvrun::cli {
namespace {

namespace fs = std::filesystem;

/// What the worker says of a pair of files.
struct Answer {
  Comparison comparison;
  bool lostDevice = false;

  /// One byte stands for each of the verdict, the failed module and the loss. The detail follows.
  std::string encode() const {
    const int failed = comparison.failed ? 1 + static_cast<int>(*comparison.failed) : 0;
    return std::string{static_cast<char>(comparison.verdict), static_cast<char>(failed),
                       static_cast<char>(lostDevice)} +
           comparison.detail;
  }

  static Answer decode(const std::string& text) {
    Answer answer{{static_cast<Verdict>(text.at(0)), text.substr(3)}, text.at(2) != 0};
    if (text.at(1) != 0) answer.comparison.failed = static_cast<Side>(text.at(1) - 1);
    return answer;
  }
};

/// Compares pairs of files in a worker process, which keeps its device from one pair to the next.
class Comparer {
 public:
  explicit Comparer(const Request& request)
      : request_(request),
        worker_([this](const std::string& paths) { return serve(paths); }, request.device.timeoutSeconds) {}

  /// Throws if there is no device, which would otherwise be reported once for each file.
  void openDevice() { worker_.ask(""); }

  Comparison compare(const std::string& first, const std::string& second) {
    // The first module gets half the time when it is tried alone, so that the second is not blamed for a pair that is
    // merely slow.
    const double limit = request_.device.timeoutSeconds;
    return compareOrBlame(
        [&](Side other) { return other == Side::First ? ask(first, first, limit / 2) : ask(first, second, limit); });
  }

 private:
  Comparison ask(const std::string& first, const std::string& second, double timeoutSeconds) {
    const Answer answer = Answer::decode(worker_.ask(first + '\0' + second, timeoutSeconds));
    if (answer.lostDevice) worker_.stop();
    return answer.comparison;
  }

  /// Runs in the worker.
  std::string serve(const std::string& paths) {
    // A run gives up before the worker's own limit, so that it can still say which module hangs.
    if (!device_) device_.emplace(DeviceOptions{request_.device.selector, false, request_.device.timeoutSeconds * 0.8});
    if (paths.empty()) return "";
    const size_t split = paths.find('\0');
    const Comparison result = compareHere(paths.substr(0, split), paths.substr(split + 1));
    return Answer{result, !device_->usable()}.encode();
  }

  Comparison compareHere(const std::string& first, const std::string& second) {
    const Dispatch& given = request_.dispatch;
    const CompareOptions options{request_.seed,    request_.tolerance,
                                 given.entryPoint, request_.hasGroups ? std::optional(given.groups) : std::nullopt,
                                 given.buffers,    given.push,
                                 given.specs,      request_.nextStage};
    std::array<std::string, 2> contents;
    try {
      contents = {spvopt::readFile(first), spvopt::readFile(second)};
    } catch (const spvopt::Error& error) {
      return {Verdict::CouldNotRun, error.what()};
    }
    return compareOrBlame([&](Side other) {
      const std::vector<uint32_t> reference = loadModule(contents[0], request_);
      return compareModules(*device_, reference, loadModule(contents.at(static_cast<size_t>(other)), request_),
                            options);
    });
  }

  const Request& request_;
  std::optional<Device> device_;
  Worker worker_;
};

ExitCode exitCodeOf(Verdict verdict) {
  if (verdict == Verdict::Same) return kSuccess;
  return verdict == Verdict::Different ? kFound : kCouldNotRun;
}

/// `paths` are those of the two modules.
void print(const std::string& prefix, const Comparison& result, const std::vector<std::string>& paths) {
  static constexpr std::array kWords{"same", "different", "could not run"};
  std::string line = prefix + kWords.at(exitCodeOf(result.verdict));
  if (result.failed) line += ": " + paths.at(static_cast<size_t>(*result.failed));
  if (!result.detail.empty()) line += ": " + result.detail;
  std::puts(line.c_str());
  std::fflush(stdout);
}

/// The .spv files under either folder, as relative paths.
std::set<fs::path> modulesUnder(const std::vector<std::string>& folders) {
  std::set<fs::path> names;
  for (const std::string& folder : folders) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.path().extension() == ".spv" && !entry.is_directory())
        names.insert(entry.path().lexically_relative(folder));
    }
  }
  if (names.empty()) throw RunError("neither folder holds a .spv file");
  return names;
}

/// The reason without the path of a file, so that equal reasons can be counted.
std::string reasonOf(const Comparison& result, const fs::path& name) {
  if (result.detail.find(": not valid: ") != std::string::npos) return "the first module is not valid";
  return result.detail.find(name.native()) != std::string::npos ? "a file cannot be read" : result.detail;
}

ExitCode compareFolders(Comparer& comparer, const std::vector<std::string>& folders) {
  std::array<size_t, 3> counts{};
  std::map<std::string, size_t> reasons;
  for (const fs::path& name : modulesUnder(folders)) {
    const std::vector<std::string> paths{folders[0] / name, folders[1] / name};
    const Comparison result = comparer.compare(paths[0], paths[1]);
    print(name.native() + ": ", result, paths);
    ++counts.at(exitCodeOf(result.verdict));
    if (exitCodeOf(result.verdict) == kCouldNotRun) ++reasons[reasonOf(result, name)];
  }
  std::printf("\n%zu same, %zu different, %zu could not run\n", counts[kSuccess], counts[kFound], counts[kCouldNotRun]);
  for (const auto& [reason, count] : reasons) std::printf("%6zu  %s\n", count, reason.c_str());
  if (counts[kFound] > 0) return kFound;
  return counts[kCouldNotRun] > 0 ? kCouldNotRun : kSuccess;
}

}  // namespace

ExitCode compareFilesOrFolders(const Request& request) {
  const std::vector<std::string>& paths = request.paths;
  if (paths.size() != 2 || fs::is_directory(paths[0]) != fs::is_directory(paths[1])) {
    throw RunError("--compare takes two modules or two folders");
  }
  Comparer comparer(request);
  comparer.openDevice();
  if (fs::is_directory(paths[0])) return compareFolders(comparer, paths);
  const Comparison result = comparer.compare(paths[0], paths[1]);
  print("", result, paths);
  return exitCodeOf(result.verdict);
}

}  // namespace spvrun::cli
