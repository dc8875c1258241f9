// spv-run: runs SPIR-V modules on a Vulkan device, and compares what two modules do.

#include <CLI/CLI.hpp>
#include <cstdio>
#include <optional>

#include "driver/entry_points/next_stage.hpp"
#include "spv-run/cli/commands.hpp"

namespace spvrun::cli {
namespace {

constexpr const char* kFooter = R"(Examples:
  spv-run add.spv --groups 2 -b 0=128xf32=1,2,... -b 1=128xf32=random -b '2=&128xf32'
  spv-run --compare before.spv after.spv
  spv-run --compare shaders/ optimized/

Exit status: 0 success or same; 1 different, or an access out of bounds; 2 could not run.)";

/// The options that are read by our own parsers.
struct Texts {
  std::vector<std::string> buffers;
  std::vector<std::string> specs;
  std::vector<std::string> saves;
  std::string groups;
  std::string push;
  std::optional<std::string> nextStage;
  std::vector<std::string> nextEntryPoints;
  bool shortBindings = false;
};

/// Splits "0:1=rest".
std::pair<Binding, std::string> splitBinding(const std::string& text, const char* example) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) throw RunError("'" + text + "' does not start with a binding, as in " + example);
  return {parseBinding(text.substr(0, equals)), text.substr(equals + 1)};
}

void readTexts(const Texts& texts, Request& request) {
  Dispatch& dispatch = request.dispatch;
  for (const std::string& text : texts.buffers) {
    const auto [binding, notation] = splitBinding(text, "0:1=64xf32=random");
    dispatch.buffers.push_back(parseBuffer(binding, notation, request.seed));
    dispatch.buffers.back().mayBeShort = texts.shortBindings;
  }
  for (const std::string& text : texts.saves) {
    const auto [binding, path] = splitBinding(text, "0:1=result.bin");
    request.saves.push_back({binding, path});
  }
  for (const std::string& text : texts.specs) dispatch.specs.push_back(parseSpecValue(text));
  if (!texts.push.empty()) dispatch.push = parsePushConstants(texts.push);
  if (texts.nextStage) {
    request.nextStage = spvopt::narrowNextStage(*spvopt::readNextStage(*texts.nextStage), texts.nextEntryPoints);
  }
  request.hasGroups = !texts.groups.empty();
  if (request.hasGroups) dispatch.groups = parseGroups(texts.groups);
}

void addInputOptions(CLI::App& app, Request& request, Texts& texts) {
  app.add_option("modules", request.paths, "A module; with --compare, two modules or two folders")->type_name("PATH");
  app.add_option("-b,--buffer", texts.buffers,
                 "A buffer: 4x8xf32=1,2,3,... or 1024xu32=random or @file; & marks a result")
      ->type_name("[SET:]BINDING=BUFFER")
      ->allow_extra_args(false);
  app.add_flag("--short-bindings", texts.shortBindings, "Let a buffer be shorter than its block");
  app.add_option("--groups", texts.groups, "Workgroup counts")->type_name("X[,Y[,Z]]");
  app.add_option("--push", texts.push, "Push constants, such as 125,-1,0.5,u64=7 or @file")->type_name("VALUES");
  app.add_option("--spec", texts.specs, "A specialization constant")->type_name("ID=VALUE")->allow_extra_args(false);
  app.add_option("--entry", request.dispatch.entryPoint, "The entry point")->type_name("NAME");
  app.add_option("--seed", request.seed, "The seed of random inputs (default 1)")->type_name("N");
  app.add_option("--device", request.device.selector, "gpu, an index or part of a name (default: lavapipe)")
      ->type_name("DEVICE");
  app.add_option("--timeout", request.device.timeoutSeconds, "The limit for a run or a comparison (default 60)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""));
}

int run(int argc, char** argv) {
  CLI::App app("Runs SPIR-V modules on a Vulkan device, and compares what two modules do.", "spv-run");
  app.footer(kFooter);
  Request request;
  Texts texts;
  addInputOptions(app, request, texts);
  CLI::Option* compare =
      app.add_flag("--compare")->description("Run two modules on seeded inputs and report the first difference");
  CLI::Option* exact = app.add_flag("--exact")->description("Floats must have the same bits")->needs(compare);
  app.add_option("--tolerance", request.tolerance.relative, "How far floats may differ (default 1e-4)")
      ->type_name("T")
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->needs(compare)
      ->excludes(exact);
  CLI::Option* nextStage =
      app.add_option("--next-stage", texts.nextStage, "Compare only the outputs that the stage in FILE reads")
          ->type_name("FILE")
          ->needs(compare);
  app.add_option("--next-stage-entry-point", texts.nextEntryPoints, "Take only this entry point of the next stage")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->needs(nextStage);
  app.add_option("--save", texts.saves, "Write a buffer's bytes to a file after the run")
      ->type_name("[SET:]BINDING=FILE")
      ->allow_extra_args(false)
      ->excludes(compare);
  app.add_flag("--traffic", request.traffic, "Count loads, stores and accesses out of bounds")->excludes(compare);
  app.add_flag("--time", request.time, "Print the kernel's time")->excludes(compare);
  const CLI::Option* skipValidation =
      app.add_flag("--skip-validation")->description("Hand modules to the driver unchecked");
  const CLI::Option* list = app.add_flag("--list-devices")->description("List the Vulkan devices");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  }

  if (*list) {
    int index = 0;
    for (const std::string& name : listDevices()) std::printf("%d: %s\n", index++, name.c_str());
    return kSuccess;
  }
  readTexts(texts, request);
  if (*exact) request.tolerance = kExact;
  request.validate = !*skipValidation;
  request.device.forTiming = request.time;
  return *compare ? compareFilesOrFolders(request) : runModule(request);
}

}  // namespace
}  // namespace spvrun::cli

int main(int argc, char** argv) {
  try {
    return spvrun::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return spvrun::cli::kCouldNotRun;
  }
}
