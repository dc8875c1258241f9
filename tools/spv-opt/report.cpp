#include "report.hpp"

#include <nlohmann/json.hpp>

#include "platform/path.hpp"
#include "spvopt/spvopt.hpp"

namespace spvopt {
namespace {

using Json = nlohmann::ordered_json;

/// Rises when a field goes or changes its meaning, but not when one is added.
constexpr int kReportVersion = 1;

Json describe(const ModuleSize& size) {
  Json json;
  for (const auto& [name, count] : kModuleSizeFields) json[name] = size.*count;
  return json;
}

Json describe(const Job& job) {
  Json json{{"input", job.input}, {"output", job.output}, {"ok", job.error.empty()}};
  if (job.isSplit) json["output"] = platform::folderOf(job.output);
  for (const WrittenPart& part : job.parts) {
    json["entry_points"].push_back({{"name", part.entryPoint.name},
                                    {"stage", stageName(part.entryPoint.stage)},
                                    {"output", part.output},
                                    {"after", describe(part.size)}});
  }
  if (!job.error.empty()) {
    json["error"] = job.error;
    return json;
  }
  json["before"] = describe(job.before);
  json["after"] = describe(job.after);
  for (const PassTime& time : job.times) {
    json["passes"].push_back(
        {{"name", std::string(time.pass)}, {"seconds", time.seconds}, {"runs", time.runs}, {"changes", time.changes}});
  }
  json["warnings"] = job.warnings;
  json["remarks"] = Json::array();
  for (const Remark& remark : job.remarks) {
    json["remarks"].push_back({{"pass", remark.pass}, {"place", remark.place}, {"message", remark.message}});
  }
  return json;
}

}  // namespace

std::string makeReport(std::span<const Job> jobs) {
  Json report{{"version", kReportVersion}, {"tool_version", version()}};
  for (const Job& job : jobs) report["modules"].push_back(describe(job));
  // Paths and the strings of a module need not be UTF-8.
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace spvopt
