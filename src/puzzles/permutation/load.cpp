#include <algorithm>
#include <map>

#include "core/fail.h"
#include "crtr/choice.h"
#include "puzzles/permutation/instances.h"
#include "puzzles/permutation/kaggle.h"
#include "puzzles/permutation/permutation.h"
#include "puzzles/permutation/pieces.h"
#include "text/strings.h"

namespace crtr::perm {
namespace {

/// A file's name may hold commas and colons, so it ends only where a known parameter starts.
std::size_t end_of_path(std::string_view text) {
  std::size_t end = text.size();
  for (const char* key : {"walk", "scramble", "wildcards", "goal", "inverses", "moves", "type",
                          "id", "plans", "cells"}) {
    for (const char separator : {',', ':'})
      end = std::min(end, text.find(fmt::format("{}{}=", separator, key)));
  }
  // Then a mistyped parameter is reported as one, and not as a missing file.
  const std::size_t other = text.find_last_of(",:", text.substr(0, end).find('='));
  std::error_code unreadable;
  const bool mistyped = text.substr(0, end).find('=') != std::string_view::npos &&
                        other != std::string_view::npos &&
                        !std::filesystem::exists(text.substr(0, end), unreadable);
  return mistyped ? other : end;
}

Puzzle read_file(const std::filesystem::path& path, Parameters& parameters) {
  const auto type = parameters.text("type");
  const auto id = parameters.text("id");
  const Text text = read_puzzle_text(path);
  if (Lines lines(text); is_kaggle(lines)) return read_kaggle(path, text, type, id);
  if (type || id)
    throw Error(text.at(0, "type= and id= choose from Kaggle's files, and this is not one"));
  const auto first =
      std::ranges::find_if(text.lines, [](auto& line) { return !trim(line).empty(); });
  const bool json = first != text.lines.end() && is_one_of(trim(*first)[0], "{[/");
  if (json) return read_json(text);
  return is_ksolve(text) ? read_ksolve(text) : read_gap(text);
}

void choose_goal(Puzzle& puzzle, const std::optional<std::string>& given) {
  const std::size_t places = puzzle.moves[0].size();
  if (given) {
    puzzle.goal = split_labels(*given);
    // GAP's cycles leave out the last places if no move touches them.
    const bool may_grow = puzzle.first_label == 1 && puzzle.goal.size() <= kMostPlaces;
    if (puzzle.goal.size() < places || (puzzle.goal.size() > places && !may_grow)) {
      fail("goal= has {} labels, and the puzzle has {} places; join them with ;",
           puzzle.goal.size(), places);
    }
    check_range("the number of moves times places", puzzle.moves.size() * puzzle.goal.size(), 1,
                kMostEntries);
    for (Permutation& move : puzzle.moves) {
      while (move.size() < puzzle.goal.size()) move.push_back(static_cast<int>(move.size()));
    }
  }
  if (!puzzle.goal.empty()) return;
  if (!puzzle.needs_goal.empty()) throw Error(puzzle.needs_goal);
  for (std::size_t place = 0; place < places; ++place)
    puzzle.goal.push_back(std::to_string(place + puzzle.first_label));
}

/// In the file's order, so that the same choice makes the same puzzle.
void keep_moves(Puzzle& puzzle, std::string_view listed) {
  const std::vector<std::string_view> known(puzzle.names.begin(), puzzle.names.end());
  std::vector<bool> kept(known.size());
  for (const std::string_view name : split(listed, "; "))
    kept[find_choice("move", name, known)] = true;
  if (std::ranges::count(kept, true) == 0) fail("moves= names no move");
  for (auto move = std::ssize(kept) - 1; move >= 0; --move) {
    if (kept[move]) continue;
    puzzle.names.erase(puzzle.names.begin() + move);
    puzzle.moves.erase(puzzle.moves.begin() + move);
  }
}

void add_missing_inverses(Puzzle& puzzle) {
  for (std::size_t move = 0, listed = puzzle.moves.size(); move < listed; ++move) {
    Permutation undone = inverse(puzzle.moves[move]);
    if (std::ranges::count(puzzle.moves, undone) == 0)
      puzzle.add(puzzle.names[move] + "'", std::move(undone));
  }
}

}  // namespace

std::filesystem::path file_named(std::string_view text) {
  return text.substr(0, end_of_path(text));
}

std::shared_ptr<const Domain> load_domain(std::string_view text, std::string_view defaults) {
  const std::size_t end = end_of_path(text);
  if (end == 0) fail("perm: name the puzzle's file, as in perm:FILE");
  const std::filesystem::path path(text.substr(0, end));
  Parameters parameters =
      within("perm", [&] { return Parameters(fmt::format("{},{}", defaults, text.substr(end))); });
  Puzzle puzzle = read_file(path, parameters);
  choose_goal(puzzle, parameters.text("goal"));
  return within("perm", [&] {
    if (const auto listed = parameters.text("moves")) keep_moves(puzzle, *listed);
    // The formats of pieces take inverses for granted.
    const char* usual = puzzle.orbits.empty() ? "listed" : "add";
    if (find_choice("inverses", parameters.text("inverses").value_or(usual),
                    name_list("listed", "add")) == 1)
      add_missing_inverses(puzzle);
    auto domain = make_domain(std::move(puzzle), fmt::format("perm:{}", text), parameters);
    parameters.check_all_known();
    return domain;
  });
}

bool read_submission(std::string_view text, Lines& rows, const OnKaggleRow& visit) {
  const std::size_t end = end_of_path(text);
  Parameters given = within("perm", [&] { return Parameters(text.substr(end)); });
  const auto type = given.text("type");
  // With any other parameter the user has named one puzzle.
  if (end == 0 || std::ranges::count(text.substr(end), '=') > (type ? 1 : 0) || !is_kaggle(rows))
    return false;
  const std::filesystem::path path(text.substr(0, end));
  const Text file = read_puzzle_text(path);
  if (Lines lines(file); !is_kaggle(lines)) return false;
  const Text info = kaggle_moves_file(path, file);
  std::map<std::string, Puzzle> of_type;
  if (type) of_type[*type] = read_kaggle_moves(info, type);
  std::map<std::pair<std::string, Labels>, std::shared_ptr<const Domain>> domains;
  read_kaggle_rows(rows, [&](const KaggleRow& row) {
    if (type && row.error.empty() && row.type != *type &&
        std::ranges::count(of_type[*type].kaggle_types, row.type) > 0)
      return;
    Instance instance{row.id};
    auto& domain = domains[{row.type, row.goal}];
    try {
      if (!row.error.empty()) throw Error(row.error);
      if (!domain) {
        if (!of_type.contains(row.type))
          of_type.emplace(row.type, read_kaggle_moves(info, row.type));
        Puzzle puzzle = of_type[row.type];
        if (row.goal.size() != puzzle.moves[0].size())
          fail("the goal has {} labels, and the moves have {} entries", row.goal.size(),
               puzzle.moves[0].size());
        puzzle.goal = row.goal;
        Parameters no_walks("walk=1");  // Choosing their length is slow.
        domain = make_domain(std::move(puzzle), fmt::format("perm:{}", text), no_walks);
      }
      instance.problem = Arrangements(row.goal).problem_of(row.start, row.wildcards);
    } catch (const Error& error) {
      instance.error = rows.at(row.line, error.what());
    }
    visit(std::move(instance), domain);
  });
  return true;
}

std::shared_ptr<const Domain> restore_domain(std::string_view text, std::string_view rules) {
  Parameters parameters(text);
  auto domain =
      make_domain(read_json(Text::decode("the model's rules", rules)), "perm:FILE", parameters);
  parameters.check_all_known();
  return domain;
}

}  // namespace crtr::perm
