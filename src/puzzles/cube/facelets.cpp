#include "puzzles/cube/facelets.h"

#include <algorithm>
#include <numeric>
#include <vector>

#include "core/fail.h"

namespace crtr::cube {
namespace {

/// x points right, y up and z to the front.
using Vector = std::array<int, 3>;

struct Face {
  Vector out, right, down;
};

constexpr std::array<Face, 6> kFaceAxes{{
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
}};

int dot(const Vector& a, const Vector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Vector plus(const Vector& a, int times, const Vector& b) {
  return {a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]};
}

Vector outward(int facelet) { return kFaceAxes[facelet / 9].out; }

/// The centre of the piece that carries `facelet`.
Vector piece_of(int facelet) {
  const Face& face = kFaceAxes[facelet / 9];
  return plus(plus(face.out, facelet % 3 - 1, face.right), facelet % 9 / 3 - 1, face.down);
}

using Piece = std::vector<int>;

/// The facelets of each piece that has `stickers` of them. A piece starts with its U or D facelet,
/// else F or B, and a corner goes on clockwise: then turns keep the total twist and flip.
std::vector<Piece> pieces(int stickers) {
  std::vector<Piece> all;
  for (const int face : {0, 3, 2, 5, 1, 4}) {
    for (int facelet = 9 * face; facelet < 9 * face + 9; ++facelet) {
      const Vector place = piece_of(facelet);
      if (dot(place, place) != stickers) continue;
      const auto found = std::ranges::find(all, place, [](auto& p) { return piece_of(p[0]); });
      (found == all.end() ? all.emplace_back() : *found).push_back(facelet);
    }
  }
  for (Piece& piece : all) {
    if (stickers == 3 && dot(cross(outward(piece[0]), outward(piece[1])), outward(piece[2])) > 0) {
      std::swap(piece[1], piece[2]);
    }
  }
  return all;
}

/// Two stickers are enough to tell a piece and its turn.
struct PieceReader {
  explicit PieceReader(int stickers) : places(pieces(stickers)) {
    Cell code = 0;
    for (const Piece& piece : places) {
      for (int turn = 0; turn < stickers; ++turn)
        codes[piece[turn] / 9][piece[(turn + 1) % stickers] / 9] = code++;
    }
  }

  void read(StateView colours, std::span<Cell> cells) const {
    for (std::size_t i = 0; i < places.size(); ++i)
      cells[i] = codes[colours[places[i][0]]][colours[places[i][1]]];
  }

  void recolour(StateView colours, StateView goal, State& painted) const {
    const std::size_t stickers = places[0].size();
    std::vector<Cell> now(places.size());
    std::vector<Cell> wanted(places.size());
    read(colours, now);
    read(goal, wanted);
    for (std::size_t place = 0; place < places.size(); ++place) {
      for (std::size_t home = 0; home < places.size(); ++home) {
        if (now[place] / stickers != wanted[home] / stickers) continue;
        for (std::size_t i = 0; i < stickers; ++i)
          painted[places[place][i]] =
              places[home][(i + now[place] + stickers - wanted[home]) % stickers] / 9;
      }
    }
  }

  std::vector<Piece> places;
  std::array<std::array<Cell, 6>, 6> codes{};
};

struct Arrangement {
  int turned = 0;  ///< The total flip or twist.
  int swaps = 0;
};

Arrangement arrange(StateView colours, const std::vector<Piece>& places, std::string_view kind) {
  Arrangement arrangement;
  std::vector<std::size_t> homes;
  for (const Piece& place : places) {
    std::string seen;
    for (const int facelet : place) seen += kFaces[colours[facelet]];
    const std::size_t placed = homes.size();
    for (std::size_t home = 0; home < places.size(); ++home) {
      std::string own;
      for (const int facelet : places[home]) own += kFaces[facelet / 9];
      const std::size_t shift = (seen + seen).find(own);
      if (shift == std::string::npos) continue;
      if (std::ranges::count(homes, home) > 0) fail("the {} {} appears twice", own, kind);
      arrangement.turned += static_cast<int>(shift);
      arrangement.swaps += std::ranges::count_if(homes, [&](auto other) { return other > home; });
      homes.push_back(home);
    }
    if (homes.size() == placed) fail("no {} has the colours {}", kind, seen);
  }
  return arrangement;
}

}  // namespace

Permutation identity() {
  Permutation same{};
  std::iota(same.begin(), same.end(), 0);
  return same;
}

Permutation then(const Permutation& first, const Permutation& second) {
  Permutation both{};
  for (int i = 0; i < kFacelets; ++i) both[i] = first[second[i]];
  return both;
}

Permutation inverse(const Permutation& permutation) {
  Permutation undone{};
  for (int i = 0; i < kFacelets; ++i) undone[permutation[i]] = i;
  return undone;
}

Permutation power(Permutation base, int exponent) {
  Permutation result = identity();
  for (; exponent > 0; exponent /= 2, base = then(base, base)) {
    if (exponent % 2 == 1) result = then(result, base);
  }
  return result;
}

Permutation turn(int face, int nearest, int farthest) {
  const Vector axis = kFaceAxes[face].out;
  const auto rotated = [&](const Vector& v) { return plus(cross(v, axis), dot(v, axis), axis); };
  Permutation permutation = identity();
  for (int from = 0; from < kFacelets; ++from) {
    const int layer = 1 - dot(piece_of(from), axis);
    if (layer < nearest || layer > farthest) continue;
    const Vector piece = rotated(piece_of(from));
    const auto new_face = std::ranges::find(kFaceAxes, rotated(outward(from)), &Face::out);
    const int row = dot(piece, new_face->down) + 1;
    const int col = dot(piece, new_face->right) + 1;
    permutation[9 * (new_face - kFaceAxes.begin()) + 3 * row + col] = from;
  }
  return permutation;
}

std::array<Permutation, kQuarterTurns> quarter_turns() {
  std::array<Permutation, kQuarterTurns> turns{};
  for (int face = 0; face < 6; ++face) {
    turns[2 * face] = turn(face, 0, 0);
    turns[2 * face + 1] = inverse(turns[2 * face]);
  }
  return turns;
}

State solved() {
  State colours(kFacelets);
  for (int i = 0; i < kFacelets; ++i) colours[i] = i / 9;
  return colours;
}

void encode_pieces(StateView colours, std::span<Cell> cells) {
  static const PieceReader kEdges(2);
  static const PieceReader kCorners(3);
  kEdges.read(colours, cells);
  kCorners.read(colours, cells.subspan(kEdges.places.size()));
}

State recolour(StateView colours, StateView goal) {
  State painted = solved();
  for (const int stickers : {2, 3}) PieceReader(stickers).recolour(colours, goal, painted);
  return painted;
}

std::optional<std::string> find_defect(StateView colours) {
  static const std::vector<Piece> kEdges = pieces(2);
  static const std::vector<Piece> kCorners = pieces(3);
  const Arrangement edges = arrange(colours, kEdges, "edge");
  if (edges.turned % 2 != 0) return "an edge is flipped";
  const Arrangement corners = arrange(colours, kCorners, "corner");
  if (corners.turned % 3 != 0) return "a corner is twisted";
  if ((edges.swaps + corners.swaps) % 2 != 0) return "two pieces are swapped";
  return std::nullopt;
}

}  // namespace crtr::cube
