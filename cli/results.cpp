#include "results.h"

#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "commands.h"
#include "console.h"
#include "core/fail.h"
#include "core/input_file.h"

namespace crtr::cli {

std::string json_line(const Domain& domain, const Instance& instance, const Result& result) {
  const bool solved = result.status == Status::solved;
  nlohmann::ordered_json object{
      {"name", instance.name},
      {"status", name_of(result.status)},
      {"moves", solved ? domain.format_plan(instance.problem, result.plan) : ""},
      {"length", result.plan.size()},
      {"nodes", result.nodes},
      {"expanded", result.expanded},
      {"evaluated", result.evaluated},
      {"seconds", result.seconds}};
  if (!result.reason.empty())
    object[result.status == Status::gave_up ? "reason" : "error"] = result.reason;
  return object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

int judge_result(const Instance& instance, const Result& result) {
  if (result.status != Status::invalid) return result.status == Status::solved ? 0 : kUnsolved;
  complain(instance.error.empty() ? fmt::format("instance {}: {}", instance.name, result.reason)
                                  : result.reason);
  return kBadInput;
}

ResultFile::ResultFile(std::string path) : path_(std::move(path)) {
  constexpr std::string_view kStart = R"({"name":)";
  if (std::string start(kStart); std::filesystem::is_regular_file(path_)) {
    if (InputFile(path_).read(start) > 0 && start != kStart)
      fail("{}: this is not a file of results, so it is not replaced", path_);
  }
  file_.open(path_);
  if (!file_) fail("{}: cannot write: {}", path_, std::strerror(errno));
}

void ResultFile::add(std::string_view line) {
  if (!(file_ << line << '\n' << std::flush))
    fail("{}: cannot write: {}", path_, std::strerror(errno));
}

}  // namespace crtr::cli
