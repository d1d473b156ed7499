#include "catalog/authors_cells.h"

#include <array>
#include <functional>

#include "crtr/domain.h"

namespace crtr {
namespace {

using Renumbering = std::function<int(int)>;

/// The stem becomes one-hot, since a network that reads plain numbers cannot have them swapped.
void renumber(Model& model, const Renumbering& their_place, const Renumbering& their_kind) {
  Architecture& network = model.architecture;
  const int cells = static_cast<int>(network.input.size());
  const int kinds = network.input.categories;
  const std::size_t width = network.width;
  Tensor& stem = model.tensors.at("stem.weight");
  std::vector<float> ours;
  for (int input = 0; input < network.planes() * cells; ++input) {
    const int place = input / cells * cells + their_place(input % cells);
    for (int kind = 0; kind < kinds; ++kind) {
      const std::size_t row = network.one_hot ? place * kinds + their_kind(kind) : place;
      const auto factor = static_cast<float>(network.one_hot ? 1 : their_kind(kind));
      for (const float weight : std::span(stem.values).subspan(row * width, width))
        ours.push_back(factor * weight);
    }
  }
  network.one_hot = true;
  stem = {{network.stem_inputs(), network.width}, std::move(ours)};
}

}  // namespace

void read_our_cells(Model& model) {
  if (model.architecture.encoder != Encoder::dense) return;
  if (domain_name(model.domain) == "cube") {
    // For our faces U R F D L B. Theirs go U L F R B D, and each face's stickers lie as ours do.
    static constexpr std::array kFaces{0, 3, 2, 5, 1, 4};
    static constexpr std::array kColours{1, 4, 2, 5, 3, 0};
    renumber(
        model, [](int place) { return 9 * kFaces.at(place / 9) + place % 9; },
        [](int face) { return kColours.at(face); });
  } else if (model.domain.find("goal=blank-first") != std::string::npos) {
    // The domain shows such a board turned half round and relabelled.
    const int cells = model.architecture.input.categories;
    renumber(
        model, [&](int place) { return cells - 1 - place; },
        [&](int tile) { return (cells - tile) % cells; });
  }
}

}  // namespace crtr
