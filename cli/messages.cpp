#include "messages.h"

#include "io/bytes.h"

namespace crtr::cli {
namespace {

struct Writer {
  std::string& message;

  template <class Field>
  void operator()(const Field& field) const {
    if constexpr (requires { field.size(); }) {
      append_number(message, field.size());
      for (const auto item : field) append_number(message, item);
    } else {
      append_number(message, field);
    }
  }
};

struct Reader {
  std::string_view& message;

  template <class Field>
  void operator()(Field& field) const {
    if constexpr (requires { field.size(); }) {
      std::size_t size = 0;
      (*this)(size);
      field.resize(size);
      for (auto& item : field) (*this)(item);
    } else {
      field = number_at<Field>(message, 0);
      message.remove_prefix(sizeof field);
    }
  }
};

void visit_each(const auto& visit, auto&... fields) { (visit(fields), ...); }

void visit_problem(auto& problem, const auto& visit) {
  visit_each(visit, problem.rows, problem.cols, problem.context, problem.start);
}

void visit_result(auto& result, const auto& visit) {
  visit_each(visit, result.status, result.plan, result.nodes, result.expanded, result.evaluated,
             result.seconds, result.reason, result.cost);
}

}  // namespace

void pack(const Problem& problem, std::string& message) { visit_problem(problem, Writer{message}); }

std::vector<Problem> unpack_problems(std::string_view message) {
  std::vector<Problem> problems;
  while (!message.empty()) visit_problem(problems.emplace_back(), Reader{message});
  return problems;
}

std::string pack(const Result& result) {
  std::string message;
  visit_result(result, Writer{message});
  return message;
}

Result unpack_result(std::string_view message) {
  Result result;
  visit_result(result, Reader{message});
  return result;
}

}  // namespace crtr::cli
