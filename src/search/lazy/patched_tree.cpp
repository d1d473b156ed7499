#include "search/lazy/patched_tree.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace crtr {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);
/// A smaller state is always a frame.
constexpr std::size_t kLeastWordsToPatch = 16;
constexpr std::size_t kWordsComparedAtOnce = 32;

}  // namespace

PatchedTree::PatchedTree(StateView start)
    : state_size_(start.size()),
      words_((start.size() + kWord - 1) / kWord),
      // Along a path, frames and patches then take about the same room.
      most_patches_(words_ < kLeastWordsToPatch ? 0 : std::lround(2 * std::sqrt(words_))),
      frames_(words_),
      shown_(words_) {
  *nodes_.add() = {.frame = add_frame(start)};
  std::memcpy(shown_.data(), start.data(), state_size_);
  known_.insert(hash_state(start), 0);
}

std::size_t PatchedTree::bytes() const {
  // The table of known states is a quarter full at worst, and exists twice as it grows.
  return nodes_.bytes() + frames_.bytes() + patches_.bytes() + 96 * known_.size();
}

std::uint32_t PatchedTree::add_frame(StateView state) {
  std::uint64_t* frame = frames_.add();
  frame[words_ - 1] = 0;
  std::memcpy(frame, state.data(), state_size_);
  return frames_.size() - 1;
}

StateView PatchedTree::state(NodeId node) const {
  const Node& own = *nodes_.row(node);
  const std::uint64_t* words = frames_.row(own.frame);
  if (own.patches > 0) {
    if (std::exchange(shown_node_, node) != node) {
      std::copy_n(words, words_, shown_.begin());
      for (std::size_t i = 0; i < own.patches; ++i) {
        const Patch patch = *patches_.row(own.first_patch + i);
        shown_[patch.word] = patch.bytes;
      }
    }
    words = shown_.data();
  }
  return {reinterpret_cast<const std::uint8_t*>(words), state_size_};
}

/// Returns false if there are too many.
bool PatchedTree::find_patches(StateView state, std::uint32_t frame) {
  found_.clear();
  const std::uint64_t* words = frames_.row(frame);
  for (std::uint32_t first = 0; first < words_; first += kWordsComparedAtOnce) {
    const std::size_t end = std::min(state_size_, (first + kWordsComparedAtOnce) * kWord);
    if (std::memcmp(words + first, &state[first * kWord], end - first * kWord) == 0) continue;
    for (std::uint32_t word = first; word * kWord < end; ++word) {
      std::uint64_t bytes = 0;
      if (end - word * kWord >= kWord)
        std::memcpy(&bytes, &state[word * kWord], kWord);
      else
        std::memcpy(&bytes, &state[word * kWord], end - word * kWord);
      if (bytes != words[word]) found_.push_back({word, bytes});
    }
    if (found_.size() > most_patches_) return false;
  }
  return true;
}

std::pair<NodeId, bool> PatchedTree::add(StateView added, NodeId parent, Move move) {
  for (std::uint64_t key = hash_state(added);; key = mixed(key, 0)) {
    const auto [known, is_new] = known_.insert(key, size());
    if (is_new) break;
    if (std::ranges::equal(state(known), added)) return {known, false};
  }
  Node& before = *nodes_.row(parent);
  bool is_patched = most_patches_ > 0 && find_patches(added, before.frame);
  if (!is_patched && before.patches > 0) {
    // The parent becomes the frame, so that its other children can share it.
    before.frame = add_frame(state(parent));
    before.patches = 0;
    is_patched = find_patches(added, before.frame);
  }
  if (!is_patched) found_.clear();
  const Node node{patches_.size(), parent, is_patched ? before.frame : add_frame(added),
                  static_cast<std::uint16_t>(found_.size()), move};
  for (const Patch& patch : found_) *patches_.add() = patch;
  *nodes_.add() = node;
  return {size() - 1, true};
}

std::vector<NodeId> PatchedTree::path_to(NodeId node) const {
  std::vector<NodeId> path{node};
  while (path.back() != 0) path.push_back(parent(path.back()));
  std::ranges::reverse(path);
  return path;
}

Plan PatchedTree::plan_to(NodeId node) const {
  Plan plan;
  for (; node != 0; node = parent(node)) plan.push_back(nodes_.row(node)->move);
  std::ranges::reverse(plan);
  return plan;
}

}  // namespace crtr
