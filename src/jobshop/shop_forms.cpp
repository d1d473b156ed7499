#include "jobshop/shop_forms.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "domain/words.h"
#include "text/strings.h"

namespace crtr::jobshop {
namespace {

using Rows = std::span<const Row>;

/// An operation as the file has it.
struct Entry {
  double machine, duration;
  std::size_t machine_line, duration_line;
};
using Jobs = std::vector<std::vector<Entry>>;

struct Size {
  std::size_t jobs, machines;
  std::size_t line;
};

bool is_count(double number) { return number >= 0 && number == std::floor(number); }

bool all_have(Rows rows, std::size_t numbers) {
  return std::ranges::all_of(rows, [&](const Row& row) { return row.numbers.size() == numbers; });
}

Size checked_size(double jobs, double machines, std::size_t line) {
  if (!is_count(jobs) || !is_count(machines) || jobs < 1 || machines < 1)
    fail_at(line, "expected the numbers of jobs and of machines, not {} and {}", jobs, machines);
  if (jobs > kMostJobs) fail_at(line, "{} jobs are over the limit of {}", jobs, kMostJobs);
  if (machines > kMostMachines)
    fail_at(line, "{} machines are over the limit of {}", machines, kMostMachines);
  return {static_cast<std::size_t>(jobs), static_cast<std::size_t>(machines), line};
}

/// 0 or 1. Where neither end of the range is used, both mean the same shop.
int first_machine_in(const Jobs& jobs, std::size_t machines) {
  const auto count = static_cast<double>(machines);
  std::vector<std::size_t> lowest;
  std::vector<std::size_t> highest;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    for (const Entry& entry : jobs[job]) {
      if (!is_count(entry.machine) || entry.machine > count)
        fail_at(entry.machine_line, "job {} visits machine {}, and the shop has {}", job,
                entry.machine, counted(machines, "machine"));
      if (entry.machine == 0) lowest.push_back(entry.machine_line);
      if (entry.machine == count) highest.push_back(entry.machine_line);
    }
  }
  if (!lowest.empty() && !highest.empty())
    fail_at((lowest.size() < highest.size() ? lowest : highest)[0],
            "there is both a machine 0 and a machine {0}, and the shop has only {0}", machines);
  return highest.empty() ? 0 : 1;
}

Shop checked_shop(const Jobs& jobs, const Size& size) {
  Shop shop = empty_shop(static_cast<int>(size.jobs), static_cast<int>(size.machines));
  shop.first_machine = first_machine_in(jobs, size.machines);
  double total = 0;
  for (const std::vector<Entry>& job : jobs) {
    for (const Entry& entry : job) {
      const std::size_t line = entry.duration_line;
      if (!is_count(entry.duration))
        fail_at(line, "a duration must be a whole number from 0 up, not {}{}", entry.duration,
                entry.duration > 0 ? "; use a smaller unit of time" : "");
      total += entry.duration;
      if (total >= kTooLong)
        fail_at(line, "the durations must add up to less than {}; use a larger unit of time",
                kTooLong);
      if (std::ssize(shop.operations) == kMostOperations)
        fail_at(line, "the shop is over the limit of {} operations", kMostOperations);
      shop.operations.push_back({static_cast<int>(entry.machine) - shop.first_machine,
                                 static_cast<Time>(entry.duration)});
    }
    shop.firsts.push_back(static_cast<int>(shop.operations.size()));
  }
  if (shop.operations.empty()) fail_at(size.line, "the shop has no operations");
  return shop;
}

/// A line may start with its number of operations, if all do, and may be padded with -1.
Jobs job_to_a_line(Rows rows) {
  const bool are_counted = std::ranges::all_of(rows, [](const Row& row) {
    return 2 * row.numbers[0] + 1 == static_cast<double>(row.numbers.size());
  });
  Jobs jobs;
  for (const Row& row : rows) {
    auto numbers = std::span(row.numbers).subspan(are_counted ? 1 : 0);
    while (!numbers.empty() && numbers.back() == -1 &&
           (numbers.size() % 2 == 1 || numbers[numbers.size() - 2] == -1))
      numbers = numbers.first(numbers.size() - 2 + numbers.size() % 2);
    if (numbers.size() % 2 == 1)
      fail_at(row.line, "job {} has {}, which are not pairs of a machine and a duration",
              jobs.size(), counted(numbers.size(), "number"));
    jobs.emplace_back();
    for (std::size_t i = 0; i < numbers.size(); i += 2)
      jobs.back().push_back({numbers[i], numbers[i + 1], row.line, row.line});
  }
  return jobs;
}

/// There are two numbers for each job and machine, wherever the lines break.
Jobs pairs_across_lines(Rows rows, const Size& size) {
  Jobs jobs(size.jobs);
  std::size_t index = 0;
  for (const Row& row : rows) {
    for (const double number : row.numbers) {
      std::vector<Entry>& job = jobs[index / (2 * size.machines)];
      if (index++ % 2 == 0) job.push_back({.machine = number, .machine_line = row.line});
      job.back().duration = number;
      job.back().duration_line = row.line;
    }
  }
  return jobs;
}

Jobs two_matrices(Rows times, Rows machines, const Size& size) {
  for (const auto& [rows, name] : {std::pair(times, "times"), std::pair(machines, "machines")}) {
    if (rows.size() != size.jobs)
      fail_at(rows.empty() ? size.line : rows.back().line, "the matrix of {} has {}, for {}", name,
              counted(rows.size(), "line"), counted(size.jobs, "job"));
    for (const Row& row : rows) {
      if (row.numbers.size() != size.machines)
        fail_at(row.line, "this line of {} has {}, for {}", name,
                counted(row.numbers.size(), "number"), counted(size.machines, "machine"));
    }
  }
  Jobs jobs(size.jobs);
  for (std::size_t job = 0; job < size.jobs; ++job) {
    for (std::size_t i = 0; i < size.machines; ++i)
      jobs[job].push_back(
          {machines[job].numbers[i], times[job].numbers[i], machines[job].line, times[job].line});
  }
  return jobs;
}

Jobs two_halves(Rows rows, const Size& size) {
  const std::size_t half = std::min(size.jobs, rows.size());
  return two_matrices(rows.first(half), rows.subspan(half), size);
}

/// The number of operations, and for each the number of its machines and so many pairs.
bool is_flexible_job(const Row& row) {
  const std::vector<double>& numbers = row.numbers;
  std::size_t at = 1;
  int operations = 0;
  for (; at < numbers.size(); ++operations) {
    if (!is_count(numbers[at]) || numbers[at] < 1 || numbers[at] > kMostMachines) return false;
    at += 1 + 2 * static_cast<std::size_t>(numbers[at]);
  }
  return at == numbers.size() && operations > 0 && operations == numbers[0];
}

/// Whether each job visits each machine once, which numbers that are misread hardly ever do.
bool is_classic(const Jobs& jobs, const Size& size) {
  std::set<double> all;
  for (const std::vector<Entry>& job : jobs) {
    std::set<double> own;
    for (const Entry& entry : job) own.insert(entry.machine);
    all.insert(own.begin(), own.end());
    if (job.size() != size.machines || own.size() != job.size() || all.size() != own.size())
      return false;
  }
  return *all.begin() >= 0 && *all.rbegin() <= static_cast<double>(size.machines);
}

bool is_valid(const Jobs& jobs, const Size& size) {
  try {
    checked_shop(jobs, size);
  } catch (const ErrorAtLine&) {
    return false;
  }
  return true;
}

Jobs from_a_line_each(Rows rows, const Size& size, Form form) {
  if (form == Form::standard || !std::ranges::all_of(rows, is_flexible_job))
    return job_to_a_line(rows);
  const bool may_be_pairs =
      std::ranges::all_of(rows, [](const Row& row) { return row.numbers.size() % 2 == 0; }) &&
      is_valid(job_to_a_line(rows), size);
  if (may_be_pairs && is_classic(job_to_a_line(rows), size)) return job_to_a_line(rows);
  fail_at(size.line,
          "this is a flexible job shop, with a choice of machines, which is not supported{}",
          may_be_pairs ? "; if its lines are pairs of a machine and a duration, write "
                         "jobshop:format=standard"
                       : "");
}

Jobs from_other_lines(Rows rows, const Size& size, Form form) {
  std::size_t numbers = 0;
  for (const Row& row : rows) numbers += row.numbers.size();
  const bool has_two_halves = rows.size() == 2 * size.jobs && form != Form::standard;
  if (numbers != 2 * size.jobs * size.machines) {
    if (has_two_halves) return two_halves(rows, size);
    fail_at(rows.size() > size.jobs ? rows[size.jobs].line : size.line,
            "the shop has {}, and {} of numbers; expected a line for each job, or two matrices",
            counted(size.jobs, "job"), counted(rows.size(), "line"));
  }
  Jobs pairs = pairs_across_lines(rows, size);
  if (form == Form::standard) return pairs;
  const bool pairs_are_classic = is_classic(pairs, size);
  if (!has_two_halves || !all_have(rows, size.machines)) {
    if (pairs_are_classic) return pairs;
    if (has_two_halves) return two_halves(rows, size);
    fail_at(size.line,
            "the shop has {}, and {} of numbers; if these are pairs of a machine and a duration, "
            "{} to a job, write jobshop:format=standard",
            counted(size.jobs, "job"), counted(rows.size(), "line"), size.machines);
  }
  Jobs matrices = two_halves(rows, size);
  if (pairs_are_classic != is_classic(matrices, size)) return pairs_are_classic ? pairs : matrices;
  if (!is_valid(pairs, size)) return matrices;
  fail_at(size.line,
          "these may be pairs of a machine and a duration, or a matrix of times and one of "
          "machines; write jobshop:format=standard or jobshop:format=taillard");
}

Shop labelled_shop(const Table& table, std::size_t times_from, std::size_t machines_from) {
  const Rows rows = table.rows;
  const std::size_t first = std::min(times_from, machines_from);
  const std::size_t second = std::max(times_from, machines_from);
  Rows times = rows.subspan(first, second - first);
  Rows machines = rows.subspan(second);
  if (machines_from < times_from) std::swap(times, machines);
  const Row& top = rows[0];
  if (first > 1 || (first == 1 && top.numbers.size() < 2))
    fail_at(rows[first - 1].line, "expected one line with the numbers of jobs and of machines");
  const Size size = first == 1 ? checked_size(top.numbers[0], top.numbers[1], top.line)
                               : checked_size(static_cast<double>(second),
                                              static_cast<double>(top.numbers.size()), top.line);
  return checked_shop(two_matrices(times, machines, size), size);
}

/// Two matrices with nothing above them. A line of sizes would make the number of lines odd.
std::optional<Shop> bare_matrices(Rows rows) {
  const std::size_t machines = rows[0].numbers.size();
  if (machines <= 2 || rows.size() % 2 == 1 || !all_have(rows, machines)) return std::nullopt;
  const Size size{rows.size() / 2, machines, rows[0].line};
  const Jobs jobs = two_halves(rows, size);
  if (!is_classic(jobs, size)) return std::nullopt;
  checked_size(static_cast<double>(size.jobs), static_cast<double>(machines), size.line);
  return checked_shop(jobs, size);
}

}  // namespace

Shop shop_in(const Table& table, Form form) {
  // Taillard's line of sizes goes on with two seeds and two bounds.
  constexpr std::size_t kMostAboveMatrices = 6;
  constexpr std::size_t kMostAbovePairs = 3;
  if (table.times_from && table.machines_from)
    return labelled_shop(table, *table.times_from, *table.machines_from);
  if (auto shop = form == Form::standard ? std::nullopt : bare_matrices(table.rows)) return *shop;
  const auto& [line, sizes] = table.rows[0];
  const Rows rows = Rows(table.rows).subspan(1);
  if (sizes.size() < 2 || sizes.size() > kMostAboveMatrices)
    fail_at(line, "expected the numbers of jobs and of machines, and this line has {}",
            counted(sizes.size(), "number"));
  const Size size = checked_size(sizes[0], sizes[1], line);
  if (table.times_from && rows.size() == size.machines && all_have(rows, size.jobs))
    fail_at(line, "this has times and no machines, as a flow shop does, which is not supported");
  if (form == Form::taillard || sizes.size() > kMostAbovePairs)
    return checked_shop(two_halves(rows, size), size);
  return checked_shop(rows.size() == size.jobs ? from_a_line_each(rows, size, form)
                                               : from_other_lines(rows, size, form),
                      size);
}

}  // namespace crtr::jobshop
