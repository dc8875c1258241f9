#include <cstdio>
#include <filesystem>
#include <map>
#include <set>

#include "spv-run/cli/commands.hpp"
#include "spv-run/worker.hpp"

namespace spvrun::cli {
namespace {

namespace fs = std::filesystem;

/// Compares pairs of files in a worker process, which keeps its device from one pair to the next.
class Comparer {
 public:
  explicit Comparer(const Request& request)
      : request_(request),
        worker_([this](const std::string& paths) { return serve(paths); }, request.device.timeoutSeconds) {}

  /// Throws if there is no device, which would otherwise be reported once for each file.
  void openDevice() { worker_.ask(""); }

  Comparison compare(const std::string& first, const std::string& second) {
    try {
      const std::string answer = worker_.ask(first + '\0' + second);
      return {static_cast<Verdict>(answer.front()), answer.substr(1)};
    } catch (const RunError& error) {
      return {Verdict::CouldNotRun, error.what()};
    }
  }

 private:
  /// Runs in the worker. The answer is the verdict, then the detail.
  std::string serve(const std::string& paths) {
    // A run gives up before the worker's own limit, so that it can still say which module hangs.
    if (!device_) device_.emplace(DeviceOptions{request_.device.selector, false, request_.device.timeoutSeconds * 0.8});
    if (paths.empty()) return "";
    const size_t split = paths.find('\0');
    const Comparison result = compareHere(paths.substr(0, split), paths.substr(split + 1));
    if (!device_->usable()) throw RunError(result.detail);
    return static_cast<char>(result.verdict) + result.detail;
  }

  Comparison compareHere(const std::string& first, const std::string& second) {
    const Dispatch& given = request_.dispatch;
    const CompareOptions options{request_.seed,    request_.tolerance,
                                 given.entryPoint, request_.hasGroups ? std::optional(given.groups) : std::nullopt,
                                 given.buffers,    given.push,
                                 given.specs};
    try {
      const std::vector<uint32_t> reference = loadModule(first, request_);
      return compareModules(*device_, reference, loadModule(second, request_), options);
    } catch (const std::runtime_error& error) {
      return {Verdict::CouldNotRun, error.what()};
    }
  }

  const Request& request_;
  std::optional<Device> device_;
  Worker worker_;
};

ExitCode exitCodeOf(Verdict verdict) {
  if (verdict == Verdict::Same) return kSuccess;
  return verdict == Verdict::Different ? kFound : kCouldNotRun;
}

void print(const std::string& prefix, const Comparison& result) {
  static constexpr std::array kWords{"same", "different", "could not run"};
  std::printf("%s%s%s%s\n", prefix.c_str(), kWords.at(exitCodeOf(result.verdict)), result.detail.empty() ? "" : ": ",
              result.detail.c_str());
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
  if (result.detail.find(": not valid: ") != std::string::npos) return "a module is not valid";
  return result.detail.find(name.native()) != std::string::npos ? "a file cannot be read" : result.detail;
}

ExitCode compareFolders(Comparer& comparer, const std::vector<std::string>& folders) {
  std::array<size_t, 3> counts{};
  std::map<std::string, size_t> reasons;
  for (const fs::path& name : modulesUnder(folders)) {
    const Comparison result = comparer.compare(folders[0] / name, folders[1] / name);
    print(name.native() + ": ", result);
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
  print("", result);
  return exitCodeOf(result.verdict);
}

}  // namespace spvrun::cli
