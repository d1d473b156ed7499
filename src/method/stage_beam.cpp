#include "method/stage_beam.h"

#include <algorithm>
#include <cmath>

#include "core/watch.h"

namespace crtr::method {
namespace {

/// The longest word that a string holds without allocating is two tails and a move.
constexpr std::size_t kTail = 7;

}  // namespace

std::size_t StageBeam::bytes_for_one(const Method& method) {
  constexpr std::size_t kWaitingForOne = 4;
  return (Stage::kDepth + 2) *
             (method.pieces().points() + sizeof(Word) + kWaitingForOne * sizeof(Node)) +
         method.stages().size() * sizeof(Node);
}

StageBeam::StageBeam(const Method& method, std::size_t width, Rate rate, bool remembers)
    : method_(method),
      share_(std::max<std::size_t>(1, width / method.pieces().parities())),
      rate_(std::move(rate)),
      remembers_(remembers),
      layers_(method.stages().size() + 1) {
  // About a third of those that wait turn out to be repeats.
  for (Layer& layer : layers_) layer.quotas.fill(Quota(share_ + share_ / 2));
}

std::span<const Look> StageBeam::looks(Place place) const {
  const std::size_t points = method_.pieces().points();
  return std::span(layers_[place.stage].looks).subspan(place.index * points, points);
}

Word StageBeam::tail_after(const Node& node) const {
  const Word& before = layers_[node.parents_stage].tails[node.parent];
  if (node.macro == nullptr) return before;
  const WordView word = node.macro->word;
  if (word.size() > kTail + 1) return Word(word.substr(word.size() - kTail));
  Word tail = method_.words().joined(before, word);
  return tail.erase(0, tail.size() - std::min(tail.size(), kTail));
}

/// Makes the states of the shortest ways that wait at a stage.
void StageBeam::settle(std::size_t stage, const Looks& start) {
  Layer& layer = layers_[stage];
  std::vector<Node> waiting = std::exchange(layer.nodes, {});
  std::erase_if(waiting,
                [&](const Node& node) { return node.rank() > layer.quotas[node.parity].limit(); });
  const bool is_last = stage + 1 == layers_.size();
  std::ranges::stable_sort(waiting, {},
                           [&](const Node& node) { return is_last ? node.length : node.rank(); });
  const std::size_t most = std::min(waiting.size(), share_ * method_.pieces().parities());
  layer.nodes.reserve(most);
  layer.tails.reserve(most);
  layer.looks.reserve(most * start.size());
  KeyTable<bool> seen(most);
  std::array<std::size_t, kParities> kept{};
  Looks own = start;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    check_stop_at(i);
    const Node& node = waiting[i];
    if (kept.at(node.parity) == share_) continue;
    if (stage > 0) std::ranges::copy(looks({node.parents_stage, node.parent}), own.begin());
    if (node.macro != nullptr) method_.words().apply<Look>(node.macro->word, own);
    const auto at_home = [&](std::size_t at) { return own[method_.order().homes[at]]; };
    if (!seen.insert(method_.order().hash_of(at_home, stage), true).second) continue;
    ++kept.at(node.parity);
    layer.nodes.push_back(node);
    layer.tails.push_back(stage > 0 ? tail_after(node) : Word());
    layer.looks.insert(layer.looks.end(), own.begin(), own.end());
  }
  stored_ += std::ssize(layer.nodes);
}

std::vector<std::pair<std::size_t, std::uint8_t>> StageBeam::choose(std::size_t stage) const {
  constexpr std::size_t kOneIn = 2;
  // The rest of an estimate is about the very next macro, whose length the child knows.
  constexpr float kInherited = 0.8F;
  constexpr float kUsualHandicap = 32;
  const Layer& layer = layers_[stage];
  std::vector<std::pair<std::size_t, std::uint8_t>> chosen;
  if (!rate_ || layer.nodes.empty()) {
    for (std::size_t i = 0; i < layer.nodes.size(); ++i) chosen.emplace_back(i, 0);
    return chosen;
  }
  std::vector<float> estimates(layer.nodes.size());
  rate_(layer.looks, estimates);
  std::vector<std::pair<float, std::size_t>> ranked;
  ranked.reserve(estimates.size());
  double sum = 0;
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    // NaN would break the ordering.
    if (!std::isfinite(estimates[i])) estimates[i] = 0;
    sum += estimates[i];
    ranked.emplace_back(static_cast<float>(layer.nodes[i].length) + estimates[i], i);
  }
  std::ranges::sort(ranked);
  const auto mean = static_cast<float>(sum / static_cast<double>(estimates.size()));
  std::array<std::size_t, kParities> taken{};
  for (const auto& [rank, index] : ranked) {
    const float handicap = kUsualHandicap + kInherited * kTicks * (estimates[index] - mean);
    if (taken.at(layer.nodes[index].parity)++ * kOneIn < share_)
      chosen.emplace_back(index, std::lround(std::clamp(handicap, 0.F, 2 * kUsualHandicap)));
  }
  return chosen;
}

void StageBeam::file(const Node& node, std::size_t stage) {
  Quota& quota = layers_[stage].quotas[node.parity];
  if (!quota.admits(node.rank())) return;
  quota.add(node.rank());
  layers_[stage].nodes.push_back(node);
}

void StageBeam::expand(Place place, std::uint8_t handicap) {
  const auto [number, index] = place;
  const Node& own = layers_[number].nodes[index];
  const Word& tail = layers_[number].tails[index];
  const Words& words = method_.words();
  const Stage& stage = method_.stages()[number];
  Node child{nullptr,    static_cast<std::uint32_t>(index),
             own.length, static_cast<std::uint16_t>(number),
             own.parity, handicap};
  if (looks(place)[method_.order().homes[number]] == method_.order().wanted[number])
    file(child, number + 1);
  const MoveBits cancelling = words.cancelling_after(tail);
  stage.find(looks(place), [&](std::span<const std::uint32_t> numbers, std::size_t solved) {
    const std::size_t reached = child.parents_stage + solved;
    std::size_t limit = 0;
    for (const Quota& quota : std::span(layers_[reached].quotas).first(method_.pieces().parities()))
      limit = std::max(limit, quota.limit());
    for (const std::uint32_t each : numbers) {
      const Macro& macro = stage.macros()[each];
      std::size_t length = own.length + macro.word.size();
      if (kTicks * at_best(length) + handicap >= limit) return;
      if ((cancelling & macro.first_moves) != 0) {
        const WordView head = WordView(macro.word).substr(0, kTail);
        length -= std::min(length, tail.size() + head.size() - words.joined(tail, head).size());
      }
      child.macro = &macro;
      child.length = length;
      child.parity = own.parity ^ macro.parity;
      file(child, reached);
    }
  });
}

std::optional<Word> StageBeam::solve(const Looks& start) {
  layers_[0].nodes.emplace_back();
  settle(0, start);
  for (std::size_t stage = 0; stage + 1 < layers_.size(); ++stage) {
    for (const auto& [index, handicap] : choose(stage)) {
      check_stop_at(expanded_++);
      expand({stage, index}, handicap);
    }
    settle(stage + 1, start);
    if (stage < Stage::kDepth || remembers_) continue;
    layers_[stage - Stage::kDepth].looks = Looks();
    layers_[stage - Stage::kDepth].tails = std::vector<Word>();
  }
  if (layers_.back().nodes.empty()) return std::nullopt;
  Word plan;
  for (const auto [stage, index] : path()) {
    if (const Macro* macro = layers_[stage].nodes[index].macro)
      plan = method_.words().joined(std::move(plan), macro->word);
  }
  return plan;
}

std::vector<StageBeam::Place> StageBeam::path() const {
  std::vector<Place> places{{layers_.size() - 1, 0}};
  while (places.back().stage > 0) {
    const Node& node = layers_[places.back().stage].nodes[places.back().index];
    places.push_back({node.parents_stage, node.parent});
  }
  std::ranges::reverse(places);
  return places;
}

}  // namespace crtr::method
