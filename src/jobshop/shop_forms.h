#pragma once

#include <optional>

#include "crtr/choice.h"
#include "jobshop/shop.h"

// What the lines of numbers in a file mean.
namespace crtr::jobshop {

enum class Form : std::uint8_t {
  any,
  standard,  ///< Pairs of a machine and a duration, job after job.
  taillard,  ///< A matrix of durations, and then one of machines.
};
constexpr auto names_of(Form /*form*/) { return name_list("auto", "standard", "taillard"); }

struct Row {
  std::size_t line = 0;
  std::vector<double> numbers;
};

/// The numbers of one instance, which mostly start with those of its jobs and its machines.
struct Table {
  std::vector<Row> rows;
  /// The rows that follow the words Times and Machines.
  std::optional<std::size_t> times_from, machines_from;
};

/// Throws ErrorAtLine unless the table is a shop in exactly one of the forms that `form` allows.
Shop shop_in(const Table& table, Form form);

}  // namespace crtr::jobshop
