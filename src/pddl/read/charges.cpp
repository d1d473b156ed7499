#include "pddl/read/charges.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"
#include "pddl/wording.h"
#include "text/strings.h"

namespace crtr::pddl {
namespace {

/// Of a cost, once its products of sums are multiplied out.
constexpr std::size_t kMostFactors = 1000;

using Charges = std::vector<Charge>;

Charges product(const Charges& left, const Charges& right, Expr place) {
  Charges all;
  std::size_t factors = 0;
  for (const Charge& first : left) {
    for (const Charge& second : right) {
      Charge& both = all.emplace_back(first);
      both.factor *= second.factor;
      // Between the functions that multiply and those that divide, which keeps both runs whole.
      both.functions.insert(both.functions.end() - static_cast<std::ptrdiff_t>(first.divisors),
                            second.functions.begin(), second.functions.end());
      both.divisors += second.divisors;
      factors += 1 + both.functions.size();
      if (factors > kMostFactors || !std::isfinite(both.factor))
        place.reject("this product is too large for a cost");
    }
  }
  return all;
}

Charge inverse(Charges divisor, Expr place) {
  if (divisor.size() != 1) place.reject("a cost cannot be divided by a sum");
  auto& [factor, functions, divisors] = divisor[0];
  if (factor == 0) place.reject("a cost cannot be divided by 0");
  std::ranges::reverse(functions);
  return {1 / factor, functions, functions.size() - divisors};
}

Charges read_amount(Expr amount, AtomReader& atoms, const Vocabulary& vocabulary) {
  check_stop();
  const std::string_view sign = amount.head();
  if (is_total_cost(amount)) refuse_numbers(amount);
  if (!amount.is_list() && !vocabulary.functions.find(amount.word()))
    return {{read_number(amount)}};
  if (sign.size() != 1 || !is_one_of(sign[0], "+-*/")) {
    std::optional<Atom> function = atoms.function(amount);
    if (!function) throw Skipped{};
    return {{1, {std::move(*function)}}};
  }
  const std::vector<Expr> operands = amount.operands();
  if (operands.empty() || (operands.size() == 1 && sign == "/")) amount.operands(2);
  Charges all;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    Charges each = read_amount(operands[i], atoms, vocabulary);
    if (sign == "-" && (i > 0 || operands.size() == 1)) each = product(each, {{-1}}, amount);
    if (i == 0 || sign == "+" || sign == "-")
      std::ranges::move(each, std::back_inserter(all));
    else
      all = product(all, sign == "*" ? each : Charges{inverse(each, operands[i])}, amount);
  }
  return all;
}

}  // namespace

std::vector<Charge> read_charges(Expr increase, AtomReader& atoms, Vocabulary& vocabulary) {
  const std::vector<Expr> operands = increase.operands(2);
  const Expr amount = operands[1];
  if (!is_total_cost(operands[0])) {
    const std::string_view name = operands[0].is_list() ? operands[0].head() : operands[0].word();
    if (vocabulary.functions.find(name) || !meant_by(name, {kTotalCost})) refuse_numbers(increase);
    increase.reject("the function {} is not declared; did you mean '{}'?", in_quotes(name),
                    kTotalCost);
  }
  if (!vocabulary.functions.find(kTotalCost)) vocabulary.functions.add({std::string(kTotalCost)});
  atoms.function(operands[0]);
  Charges charges = read_amount(amount, atoms, vocabulary);
  if (const auto function =
          vocabulary.functions.find(amount.is_list() ? amount.head() : amount.word()))
    vocabulary.functions[*function].is_charged = true;
  else if (!amount.is_list())
    read_cost(amount);
  std::erase_if(charges,
                [](const Charge& each) { return each.factor == 0 && each.functions.empty(); });
  return charges;
}

void refuse_numbers(Expr expr) {
  expr.reject(
      "numeric fluents are not supported, so {} cannot stand here; an effect may only "
      "increase (total-cost), by numbers and by functions that never change",
      expr.shown());
}

bool is_total_cost(Expr expr) { return expr.head() == kTotalCost || expr.word() == kTotalCost; }

double read_number(Expr word) {
  const std::string_view text = word.word();
  const auto number = parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0));
  if (number && std::isfinite(*number)) return *number + 0.;  // -0 becomes 0.
  word.reject("expected a number, not {}{}", word.shown(),
              text.find(',') != std::string_view::npos ? "; write it with a point, as in 1.5" : "");
}

Cost read_cost(Expr word) {
  const double number = read_number(word);
  if (number < 0 || number > kLargestCost)
    word.reject("a cost must be a number from 0 to {}, not {}", kLargestCost, word.shown());
  return number;
}

}  // namespace crtr::pddl
