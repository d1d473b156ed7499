#include "domains/cube/notation.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/fail.h"
#include "core/limits.h"
#include "domains/cube/facelets.h"
#include "text/strings.h"

namespace crtr::cube {
namespace {

constexpr int kMostRepeats = 100000;
constexpr std::array<std::string_view, 7> kPrimes{"'", "`", "’", "‘", "′", "´", "ʼ"};
constexpr std::string_view kMoveLetters = "URFDLBurfdlbMESxyz";

struct Suffix {
  int times = 1;
  bool inverted = false;
};

/// A cursor over Singmaster notation.
class ScrambleReader {
 public:
  explicit ScrambleReader(std::string_view text) : rest_(text) {}

  Permutation scramble() {
    const Permutation all = sequence(0);
    if (!rest_.empty()) reject();
    return all;
  }

  Plan face_turns() {
    Plan plan;
    while (skip_spaces()) {
      const std::size_t face = kFaces.find(rest_[0]);
      if (face == std::string_view::npos) reject();
      rest_.remove_prefix(1);
      const auto [times, inverted] = suffix();
      const bool back = inverted != (times % 4 == 3);
      plan.insert(plan.end(), times % 4 == 3 ? 1 : times % 4, 2 * face + (back ? 1 : 0));
    }
    return plan;
  }

 private:
  bool skip_spaces() {
    rest_ = trim(rest_);
    return !rest_.empty();
  }

  bool take(std::string_view symbol) {
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  bool take_prime() {
    return std::ranges::any_of(kPrimes, [&](std::string_view prime) { return take(prime); });
  }

  [[noreturn]] void reject() const {
    if (rest_.empty()) fail("a bracket is not closed");
    fail("'{}' is not a move",
         rest_.substr(0, std::min<std::size_t>(rest_.find_first_of(" \t"), 40)));
  }

  Suffix suffix() {
    Suffix found{.inverted = take_prime()};
    const std::string_view digits = rest_.substr(0, rest_.find_first_not_of("0123456789"));
    if (!digits.empty()) {
      found.times = parse_number<int>(digits).value_or(kMostRepeats + 1);
      if (found.times > kMostRepeats) fail("a repeat count is over {}", kMostRepeats);
      rest_.remove_prefix(digits.size());
    }
    found.inverted = found.inverted || take_prime();
    return found;
  }

  Permutation sequence(std::size_t depth) {
    if (depth > limits::kNesting) fail("brackets nest deeper than {}", limits::kNesting);
    Permutation all = identity();
    while (skip_spaces()) {
      if (depth == 0 && (take(",") || take(";"))) continue;
      if (is_one_of(rest_[0], ")],:")) break;
      const Permutation base = item(depth);
      const auto [times, inverted] = suffix();
      all = then(all, power(inverted ? inverse(base) : base, times));
    }
    return all;
  }

  Permutation item(std::size_t depth) {
    if (take("(")) return closed_by(")", sequence(depth + 1));
    if (!take("[")) return layers();
    const Permutation a = sequence(depth + 1);
    const bool commutator = take(",");
    if (!commutator && !take(":")) return closed_by("]", a);
    const Permutation b = sequence(depth + 1);
    const Permutation conjugate = then(then(a, b), inverse(a));
    return closed_by("]", commutator ? then(conjugate, inverse(b)) : conjugate);
  }

  Permutation closed_by(std::string_view bracket, const Permutation& inside) {
    if (!take(bracket)) reject();
    return inside;
  }

  Permutation layers() {
    const std::size_t letter = kMoveLetters.find(rest_[0]);
    if (letter == std::string_view::npos) reject();
    rest_.remove_prefix(1);
    const int index = static_cast<int>(letter);
    if (index < 6) return turn(index, 0, take("w") ? 1 : 0);
    if (index < 12) return turn(index - 6, 0, 1);
    // Slices follow L, D and F; rotations follow R, U and F.
    const int face = static_cast<int>(kFaces.find("LDFRUF"[index - 12]));
    return index < 15 ? turn(face, 1, 1) : turn(face, 0, 2);
  }

  std::string_view rest_;
};

using Symbols = std::vector<std::string_view>;

Symbols symbols_of(std::string_view line) {
  Symbols symbols;
  for (std::string_view word : split(line, " \t,;|")) {
    for (; !word.empty(); word.remove_prefix(symbols.back().size())) {
      symbols.push_back(first_character(word));
    }
  }
  return symbols;
}

/// Facelets with a few missing are also a legal scramble, so anything near enough counts as
/// facelets and gets their error.
bool looks_like_facelets(std::string_view line, const Symbols& symbols) {
  const auto nine_times = [&](auto symbol) { return std::ranges::count(symbols, symbol) == 9; };
  if (symbols.size() == kFacelets && std::ranges::all_of(symbols, nine_times)) return true;
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  const auto is_count = [](char before, char c) { return is_letter(before) && is_one_of(c, "23"); };
  if (std::ranges::any_of(kPrimes, has) || has("(") || has("[") ||
      std::ranges::adjacent_find(line, is_count) != line.end()) {
    return false;
  }
  const bool spaced = split(line, " \t,;").size() == symbols.size();
  return symbols.size() >= (spaced ? 45 : 27) && symbols.size() <= 63;
}

template <class Stickers>
State colours_by_centres(const Stickers& stickers) {
  State colours(kFacelets);
  for (int face = 0; face < 6; ++face) {
    for (int i = 0; i < kFacelets; ++i) {
      if (stickers[i] != stickers[9 * face + 4]) continue;
      if (i % 9 == 4 && i / 9 != face) fail("two centres are both '{}'", stickers[i]);
      colours[i] = face;
    }
  }
  return colours;
}

State parse_facelets(const Symbols& symbols) {
  if (symbols.size() != kFacelets) {
    fail("a cube has 54 facelets, not {}; if this is a scramble, put it in brackets",
         symbols.size());
  }
  for (const std::string_view symbol : symbols) {
    const auto count = std::ranges::count(symbols, symbol);
    if (count != 9) fail("there are {} of '{}'; each colour needs nine", count, symbol);
  }
  State colours = colours_by_centres(symbols);
  find_defect(colours);  // For its errors: an unsolvable cube is still a cube.
  return colours;
}

}  // namespace

State parse_state(std::string_view line) {
  if (const Symbols symbols = symbols_of(line); looks_like_facelets(line, symbols)) {
    return parse_facelets(symbols);
  }
  Permutation faces = ScrambleReader(line).scramble();
  for (std::uint8_t& facelet : faces) facelet /= 9;
  return colours_by_centres(faces);
}

bool is_title(std::string_view line) {
  if (looks_like_facelets(line, symbols_of(line))) return false;
  const auto foreign =
      std::ranges::count_if(line, [](char c) { return is_one_of(c, "aceghijkmnopqstv"); });
  return foreign >= 2 && 3 * foreign >= std::ranges::count_if(line, is_letter);
}

Plan parse_face_turns(std::string_view text) { return ScrambleReader(text).face_turns(); }

std::string format_face_turns(const Plan& plan) {
  std::string text;
  for (std::size_t i = 0; i < plan.size(); ++i) {
    if (i > 0) text += ' ';
    text += kFaces[plan[i] / 2];
    if (i + 1 < plan.size() && plan[i + 1] == plan[i]) {
      text += '2';
      ++i;
    } else if (plan[i] % 2 == 1) {
      text += '\'';
    }
  }
  return text;
}

}  // namespace crtr::cube
