#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crtr/reading.h"

// Each command takes its options and returns the exit status.
namespace crtr::cli {

constexpr int kUnsolved = 1;
constexpr int kBadInput = 2;

struct InstanceOptions {
  std::vector<std::string> paths;
  std::optional<std::string> text;
  std::optional<int> limit;
};

struct DataOptions {
  std::vector<std::string> paths;
  DataChoices choices;

  bool given() const { return !paths.empty(); }
};

struct SolverOptions {
  std::string model;
  std::optional<std::string> search, precision, greedy_rule;
  std::optional<std::int64_t> budget, shorten;
  std::optional<int> top_k, width;
  std::optional<double> weight, seconds, memory;
  std::string device = "cpu";
  std::uint64_t seed = 0;
  int threads = 0;
};

struct SolveOptions {
  std::string domain;
  InstanceOptions instances;
  SolverOptions solver;
  std::optional<std::string> goal;
  bool improve = false;
  std::string answers, plans, report, format;
  bool json = false;
};
int run_solve(const SolveOptions& options);

struct EvalOptions {
  std::string domain;
  InstanceOptions instances;
  int count = 100;
  DataOptions data;
  bool all_episodes = false;
  std::string results;
  SolverOptions solver;
  bool json = false;
};
int run_eval(const EvalOptions& options);

struct TrainOptions {
  std::string domain, out;
  DataOptions data;
  std::optional<std::string> learner, recipe, teacher, from;
  std::vector<std::string> instances, good, bad;
  std::optional<double> minutes;
  std::optional<std::int64_t> steps, seed;
  std::vector<std::string> settings;
  std::string device = "cpu";
  bool resume = false;
  bool overwrite = false;
  int threads = 0;
};
int run_train(const TrainOptions& options);

struct DemoOptions {
  std::string out = "runs/demo";
  double minutes = 4;
  int threads = 0;
};
int run_demo(const DemoOptions& options);

struct GenerateOptions {
  std::string domain, out;
  int count = 10;
  std::uint64_t seed = 0;
  bool trajectories = false;
};
int run_generate(const GenerateOptions& options);

struct VerifyOptions {
  std::string domain, plans, report;
  InstanceOptions instances;
  std::optional<std::string> moves, goal;
  bool json = false;
};
int run_verify(const VerifyOptions& options);

struct ImportOptions {
  std::string domain, weights, out;
  std::optional<std::string> learner, distance;
  bool overwrite = false;
};
int run_import(const ImportOptions& options);

struct InfoOptions {
  std::string model;
  DataOptions data;
  bool json = false;
};
int run_info(const InfoOptions& options);

struct EmbedOptions {
  std::string model, out;
  DataOptions data;
};
int run_embed(const EmbedOptions& options);

struct ProgressOptions {
  std::string model, out, episodes, report, keep, task;
  DataOptions data;
  int worst = 10;
  bool lerobot = false;
  bool json = false;
};
int run_progress(const ProgressOptions& options);

struct ReportOptions {
  std::vector<std::string> runs;
  std::string out = "report.html";
  std::optional<int> count;
  std::optional<std::int64_t> budget;
  int threads = 0;
};
int run_report(const ReportOptions& options);

struct ReproduceOptions {
  std::string experiment;
  std::string out = "runs/reproduce";
  std::optional<std::string> recipe;
  std::optional<double> minutes;
  std::optional<std::int64_t> steps, budget;
  std::optional<int> count;
  std::vector<std::string> settings, only;
  DataOptions data;
  std::string device = "cpu";
  int seeds = 1;
  int threads = 0;
};
int run_reproduce(const ReproduceOptions& options);

}  // namespace crtr::cli
