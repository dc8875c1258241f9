// spv-fuzz: runs random programs before and after optimization.

#include <CLI/CLI.hpp>
#include <cinttypes>
#include <cstdio>
#include <filesystem>

#include "driver/flags/flags.hpp"
#include "spv-fuzz/campaign.hpp"

namespace spvopt::fuzz {
namespace {

std::string footer() {
  std::string text = "Flags after -- go to the optimizer, as in: spv-fuzz --count 500 -- --mem2reg\n\nFamilies:\n";
  for (const Family& family : families())
    text.append("  ").append(family.name).append(": ").append(family.description) += '\n';
  return text + "\nExit status: 0 all programs were the same; 1 some failed; 2 bad usage.";
}

void print(const Family& family, uint64_t seed) {
  constexpr const char* kDebugFlags[] = {"", " -g", " -gVS"};
  const Program program = generate(family, seed);
  if (!program.assembleFor.empty()) {
    std::printf("; seed %" PRIu64 ": spirv-as --target-env %s\n%s", seed, program.assembleFor.c_str(),
                program.source.c_str());
    return;
  }
  const CompileOptions options = compileOptionsFor(program, seed);
  std::printf("// seed %" PRIu64 ": glslangValidator -V --target-env %s%s\n%s", seed, options.environment().c_str(),
              kDebugFlags[static_cast<size_t>(options.debugInfo)], program.source.c_str());
}

int run(const Campaign& campaign) {
  const std::string& folder = campaign.trial.folder;
  std::error_code ignored;
  const bool madeFolder = std::filesystem::create_directories(folder, ignored);
  const Summary summary = runCampaign(campaign);
  if (madeFolder) std::filesystem::remove(folder, ignored);  // It stays if anything is in it.
  for (const auto& [trait, programs] : summary.traits) std::printf("%8" PRIu64 " %s\n", programs, trait.c_str());
  std::printf("%" PRIu64 " programs: %" PRIu64 " same, %" PRIu64 " failed\n", campaign.count, summary.same,
              summary.failed);
  return summary.same == campaign.count ? 0 : 1;
}

int parseAndRun(int argc, char** argv) {
  Campaign campaign;
  campaign.trial.folder = "spv-fuzz-failures";
  std::string family = "general";
  bool onlyPrint = false;
  CLI::App app("Runs random programs before and after optimization, and compares their results.", "spv-fuzz");
  app.footer(footer());
  app.add_option("--family", family, "The kind of program (default: general)");
  const CLI::Option* seed = app.add_option("--seed", campaign.firstSeed, "The first seed (default: 1)");
  const CLI::Option* count =
      app.add_option("--count", campaign.count, "How many seeds (default: 100, or 1 with --seed)");
  app.add_option("-j,--jobs", campaign.jobs, "Worker processes (default: 1)")->check(CLI::Range(1, 1024));
  app.add_option("--timeout", campaign.timeoutSeconds, "Seconds after which a program counts as hung (default: 60)");
  app.add_option("--out-dir", campaign.trial.folder, "Where failures are saved (default: spv-fuzz-failures)");
  app.add_flag("--keep", campaign.trial.keepFiles, "Save the programs that pass, too");
  app.add_flag("--print", onlyPrint, "Print the programs and run nothing");

  char** const end = argv + argc;
  char** const dashes = std::find(argv, end, std::string_view("--"));
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (*seed && !*count) campaign.count = 1;
  campaign.trial.family = &findFamily(family);
  campaign.trial.optimizer = parseFlags(std::vector<std::string>(dashes == end ? end : dashes + 1, end));
  if (!onlyPrint) return run(campaign);
  for (uint64_t i = 0; i < campaign.count; ++i) print(*campaign.trial.family, campaign.firstSeed + i);
  return 0;
}

}  // namespace
}  // namespace spvopt::fuzz

int main(int argc, char** argv) {
  try {
    return spvopt::fuzz::parseAndRun(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 2;
  }
}
