#include "tool_options.hpp"

#include <CLI/CLI.hpp>

#include "driver/error.hpp"

namespace spvopt {
namespace {

void declareOptions(CLI::App& app, ToolOptions& options) {
  app.set_help_flag();
  app.allow_extras();
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.add_option("-o,--output", options.output, "Write the module to FILE; - is standard output")
      ->option_text("FILE")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  app.add_option("--out-dir", options.outputFolder, "Write each module into DIR")->option_text("DIR");
  app.add_flag("--split-entry-points", options.splitEntryPoints, "Write a module for each entry point into DIR");
  app.add_option("-j,--jobs", options.threads, "Use N threads for a batch; the default is one for each core")
      ->option_text("N");
  app.add_flag("-S", options.writeAssembly, "Write assembly text");
  app.add_option("--report", options.report, "Write sizes, pass times and remarks to FILE as JSON")
      ->option_text("FILE");
  app.add_flag("--stats", options.stats, "Print the size before and after");
  app.add_flag("--time-report", options.timeReport, "Print the time of each pass");
  app.add_flag("--print-all", options.printAll, "Print the module at the start and after each pass that changes it");
  app.add_flag("--list-passes", options.listPasses, "List the pass flags, those of spirv-opt included");
  app.add_flag("--version", options.version, "Print the version");
  app.add_flag("-h,--help", options.help, "Print this help");
}

}  // namespace

std::vector<std::string> parseToolOptions(const std::vector<std::string>& arguments, ToolOptions& options) {
  CLI::App app;
  declareOptions(app, options);
  try {
    app.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw Error(error.what());
  }
  return app.remaining();
}

std::vector<ToolFlag> toolFlags() {
  CLI::App app;
  ToolOptions unused;
  declareOptions(app, unused);
  std::vector<ToolFlag> flags;
  for (const CLI::Option* option : app.get_options()) {
    ToolFlag& flag = flags.emplace_back(ToolFlag{{}, option->get_option_text(), option->get_description()});
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
  }
  return flags;
}

}  // namespace spvopt
