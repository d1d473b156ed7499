// Finds each instance's lines of numbers among a file's titles, comments and prose.
#include "jobshop/shop_files.h"

#include <algorithm>

#include "domain/entries.h"
#include "domain/words.h"
#include "text/strings.h"
#include "text/user_names.h"

namespace crtr::jobshop {
namespace {

struct ShopLine {
  enum Kind : std::uint8_t { nothing, row, damaged_row, title, times, machines, prose };

  Kind kind = nothing;
  std::string text;  ///< A title, or the first word that is not a number.
  std::vector<double> numbers;
};

/// "instance ft06", "Times" or "Machines", which may be comments too.
ShopLine heading_in(std::string_view text, ShopLine otherwise) {
  const std::vector<std::string_view> words = split(text, " \t:,;\"");
  if (words.empty() || words.size() > 2) return otherwise;
  const std::string first = lowercase(words[0]);
  const std::string last = lowercase(words.back());
  if (words.size() == 2 && first == "instance") return {ShopLine::title, std::string(words[1])};
  if (words.size() == 1 && first == "machines") return {ShopLine::machines};
  if ((last == "times" || last == "durations") && (words.size() == 1 || first == "processing"))
    return {ShopLine::times};
  return otherwise;
}

ShopLine classify(std::string_view text) {
  if (const auto comment = comment_in(text)) {
    // As `generate` numbers its instances.
    if (text.starts_with("; ") && parse_number<int>(*comment))
      return {ShopLine::title, std::string(*comment)};
    return heading_in(*comment, {});
  }
  ShopLine line;
  const std::vector<std::string_view> words = words_in(text);
  for (const std::string_view word : words) {
    if (const auto number = real_in(word))
      line.numbers.push_back(*number);
    else if (line.text.empty())
      line.text = shown_name(word, 40);
  }
  if (words.empty()) return line;
  if (line.numbers.size() == words.size()) {
    line.kind = ShopLine::row;
    return line;
  }
  const bool is_mostly_numbers = is_digit(words[0][0]) || 2 * line.numbers.size() >= words.size();
  return heading_in(text, {is_mostly_numbers ? ShopLine::damaged_row : ShopLine::prose, line.text});
}

/// Gathers the lines of one instance.
class TableReader {
 public:
  explicit TableReader(Lines& lines) : lines_(lines) {
    while (!(is_whole() && lines_.pauses()) && lines_.peek() != nullptr) {
      ShopLine line = classify(*lines_.peek());
      if (begins_another(line)) return;
      add(std::move(line));
      lines_.take();
    }
  }

  bool found_any() const { return !table_.rows.empty() || !fault_.empty(); }

  Instance instance(Form form, std::size_t number) const {
    Instance instance{title_.empty() ? name_by_place(lines_, number) : title_, {}, fault_};
    try {
      if (fault_.empty()) instance.problem = problem_of(shop_in(table_, form));
    } catch (const ErrorAtLine& error) {
      instance.error = lines_.at(error.line, error.what());
    }
    return instance;
  }

 private:
  /// Whether each job has a line, and two numbers for each machine.
  bool is_whole() const {
    if (table_.rows.empty() || table_.rows[0].numbers.size() < 2) return false;
    const std::vector<double>& sizes = table_.rows[0].numbers;
    return static_cast<double>(table_.rows.size()) > sizes[0] &&
           static_cast<double>(numbers_ - sizes.size()) == 2 * sizes[0] * sizes[1];
  }

  bool begins_another(const ShopLine& line) const {
    if (table_.rows.size() < 2) return false;
    if (line.kind == ShopLine::title || line.kind == ShopLine::prose) return true;
    if (line.kind == ShopLine::times) return table_.times_from && table_.machines_from;
    // Files that were joined have nothing between them. With one machine, a job looks like sizes.
    return line.kind == ShopLine::row && is_whole() && table_.rows[0].numbers[1] > 1 &&
           line.numbers.size() == table_.rows[0].numbers.size() &&
           (line.numbers.size() != table_.rows.back().numbers.size() ||
            static_cast<double>(table_.rows.size()) == 1 + 2 * table_.rows[0].numbers[0]);
  }

  void add(ShopLine line) {
    if (line.kind == ShopLine::title) title_ = line.text;
    if (line.kind == ShopLine::times) table_.times_from = table_.rows.size();
    if (line.kind == ShopLine::machines) table_.machines_from = table_.rows.size();
    if (line.kind == ShopLine::damaged_row && !table_.rows.empty())
      note_fault(fmt::format("'{}' is not a number", line.text));
    if (line.kind == ShopLine::prose && line.text.ends_with("_SECTION"))
      give_up("this is a TSPLIB file, which is for the domain tsp");
    if (line.kind != ShopLine::row) return;
    // Room for a flexible shop too, which is refused by name.
    constexpr std::size_t kMostNumbers = std::size_t{8} * kMostOperations;
    numbers_ += line.numbers.size();
    if (numbers_ > kMostNumbers)
      give_up(fmt::format("the shop is over the limit of {} operations", kMostOperations));
    table_.rows.push_back({lines_.taken(), std::move(line.numbers)});
  }

  /// On the rest of the file too.
  [[noreturn]] void give_up(std::string_view cause) const {
    throw Error(lines_.at(lines_.taken(), cause));
  }

  void note_fault(std::string_view cause) {
    if (fault_.empty()) fault_ = lines_.at(lines_.taken(), cause);
  }

  Lines& lines_;
  Table table_;
  std::size_t numbers_ = 0;
  std::string title_, fault_;
};

}  // namespace

void read_shops(Lines& lines, Form form, const OnInstance& on_instance) {
  for (std::size_t number = 1;; ++number) {
    const TableReader reader(lines);
    if (!reader.found_any()) return;
    on_instance(reader.instance(form, number));
  }
}

std::string format_shop(const Shop& shop) {
  std::string text = fmt::format("{} {}", shop.jobs(), shop.machines());
  for (int job = 0; job < shop.jobs(); ++job) {
    if (shop.firsts[job] == shop.firsts[job + 1]) text += "\n-1 -1";
    for (int i = shop.firsts[job]; i < shop.firsts[job + 1]; ++i) {
      const auto [machine, duration] = shop.operations[i];
      text += fmt::format("{}{:2} {:2}", i == shop.firsts[job] ? '\n' : ' ',
                          machine + shop.first_machine, duration);
    }
  }
  return text;
}

}  // namespace crtr::jobshop
