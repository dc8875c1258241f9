#include "jobs.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "driver/error.hpp"
#include "driver/files/files.hpp"
#include "driver/files/input_formats.hpp"
#include "driver/optimizer.hpp"
#include "platform/file.hpp"
#include "platform/folder.hpp"
#include "platform/path.hpp"
#include "split_names.hpp"

namespace spvopt {
namespace {

namespace fs = std::filesystem;
using platform::isFolder;
using platform::kPathSeparators;
using platform::toPath;
using platform::toText;

Job planSingleJob(const CommandLine& command) {
  const std::string input = command.inputs.empty() ? "-" : command.inputs[0];
  if (command.tool.splitEntryPoints) throw Error("--split-entry-points writes several modules: give --out-dir DIR");
  if (command.inputs.size() > 1) throw Error("there are several inputs: give --out-dir DIR to optimize them all");
  if (input != "-" && isFolder(input)) {
    throw Error("'" + input + "' is a folder: give --out-dir DIR to optimize the modules in it");
  }
  if (command.tool.output.empty()) throw Error("no output is named: give -o FILE, or -o - for standard output");
  if (command.inputs.empty() && platform::isTerminal(platform::Stream::Input)) {
    throw Error("no input is named; --help shows the usage");
  }
  return {input, command.tool.output};
}

/// The modules under `folder`, in a fixed order. It skips the outputs of an earlier run.
std::vector<std::string> findModules(const std::string& folder, const std::string& outputFolder) {
  std::vector<std::string> modules = platform::filesUnder(folder, outputFolder);
  std::erase_if(modules, [](const std::string& file) {
    const fs::path extension = toPath(file).extension();
    return extension != ".spv" && extension != ".spvasm";
  });
  if (modules.empty()) throw Error("the folder '" + folder + "' holds no .spv or .spvasm file");
  std::ranges::sort(modules);
  return modules;
}

std::string_view outputExtension(const ToolOptions& tool) { return tool.writeAssembly ? ".spvasm" : ".spv"; }

/// The output keeps the input's name, unless its extension would then be untrue.
std::string outputPath(fs::path name, const ToolOptions& tool) {
  constexpr std::string_view kFormExtensions[] = {".spv", ".spvasm", ".txt", ".hex", ".h", ".hpp", ".c", ".inc"};
  const std::string_view extension = outputExtension(tool);
  const bool namesForm = std::ranges::count(kFormExtensions, toText(name.extension())) != 0;
  if (namesForm) name.replace_extension();
  const bool hasSeparator = kPathSeparators.find(tool.outputFolder.back()) != kPathSeparators.npos;
  std::string path = tool.outputFolder + (hasSeparator ? "" : "/") + toText(name);
  if (namesForm ? toText(name.extension()) != extension : tool.writeAssembly) path += extension;
  return path;
}

/// The entry points of a module are not known yet, so a job that splits one claims its paths for every label.
void refuseClashes(const std::vector<Job>& jobs, const ToolOptions& tool) {
  const std::string here = toText(fs::current_path());
  const auto claimOf = [&](const Job& job) {
    return platform::pathKey(here,
                             tool.splitEntryPoints ? splitPath(job.output, "", outputExtension(tool)) : job.output);
  };
  std::unordered_map<std::string, const Job*> writers;
  for (const Job& job : jobs) {
    if (const auto [other, isNew] = writers.emplace(claimOf(job), &job); !isNew) {
      throw Error("'" + other->second->input + "' and '" + job.input + "' would share the output '" + job.output + "'");
    }
  }
  const auto writerOf = [&](const std::string& path) -> const Job* {
    const std::string normal = platform::pathKey(here, path);
    const auto writer = writers.find(tool.splitEntryPoints ? withoutLabel(normal, outputExtension(tool)) : normal);
    return writer != writers.end() ? writer->second : nullptr;
  };
  for (const Job& job : jobs) {
    if (const Job* writer = writerOf(job.input); writer && writer != &job) {
      throw Error("the output of '" + writer->input + "' would replace the input '" + job.input + "'");
    }
  }
  if (tool.splitEntryPoints && writerOf(tool.report)) {
    throw Error("the report would take the place of the module '" + tool.report + "'");
  }
}

std::vector<Job> planBatch(const CommandLine& command) {
  if (!command.tool.output.empty()) throw Error("give either -o or --out-dir, not both");
  if (command.inputs.empty()) throw Error("--out-dir needs files, folders or an @list to optimize");
  std::vector<Job> jobs;
  for (const std::string& input : command.inputs) {
    if (input == "-") throw Error("standard input has no name to take into --out-dir; use -o");
    if (!isFolder(input)) {
      jobs.push_back({input, outputPath(toPath(input).filename(), command.tool)});
      continue;
    }
    for (const std::string& module : findModules(input, command.tool.outputFolder)) {
      const std::string name = module.substr(module.find_first_not_of(kPathSeparators, input.size()));
      jobs.push_back({module, outputPath(toPath(name), command.tool)});
    }
  }
  refuseClashes(jobs, command.tool);
  return jobs;
}

void makeFolderFor(const std::string& file) {
  const std::string folder = platform::folderOf(file);
  try {
    if (!platform::pathExists(folder)) platform::makeFolders(folder);
  } catch (const std::system_error& error) {
    throw Error("cannot make the folder '" + toText(toPath(file).parent_path()) + "': " + error.code().message());
  }
}

bool wantsSizes(const ToolOptions& tool) { return tool.stats || !tool.report.empty(); }

/// Writes one module, and adds its messages, times and size to those of the job.
void writeOutcome(Job& job, const std::string& path, const Outcome& outcome, const ToolOptions& tool) {
  if (!tool.outputFolder.empty()) makeFolderFor(path);
  if (tool.writeAssembly) {
    writeFile(path, disassemble(outcome.words));
  } else {
    writeFile(path, asBytes(outcome.words));
  }
  job.warnings.insert(job.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
  job.remarks.insert(job.remarks.end(), outcome.remarks.begin(), outcome.remarks.end());
  for (const PassTime& time : outcome.times) addTime(job.times, time);
  if (wantsSizes(tool)) job.after += measure(outcome.words);
}

void writeParts(Job& job, const SplitOutcome& split, const ToolOptions& tool) {
  const std::vector<std::string> labels = labelsOf(split);
  for (size_t i = 0; i < labels.size(); ++i) {
    const auto& [position, outcome] = split.parts[i];
    const std::string path = splitPath(job.output, labels[i], outputExtension(tool));
    writeOutcome(job, path, outcome, tool);
    job.parts.push_back({split.renamed[position], path, measure(outcome.words)});
  }
}

}  // namespace

std::vector<Job> planJobs(const CommandLine& command) {
  if (command.tool.outputFolder.empty()) return {planSingleJob(command)};
  try {
    return planBatch(command);
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot list the folder '" + toText(error.path1()) + "': " + error.code().message());
  }
}

void runJob(Job& job, const CommandLine& command) {
  try {
    job.isSplit = command.tool.splitEntryPoints;
    const std::vector<uint32_t> input = decodeModule(readFile(job.input), command.settings.validator.environment);
    if (job.isSplit) {
      writeParts(job, splitModule(input, command.settings), command.tool);
    } else {
      writeOutcome(job, job.output, optimizeModule(input, command.settings), command.tool);
    }
    if (wantsSizes(command.tool)) job.before = measure(input);
  } catch (const std::bad_alloc&) {
    job.error = "out of memory";
  } catch (const std::exception& error) {
    job.error = error.what();
  }
}

}  // namespace spvopt
