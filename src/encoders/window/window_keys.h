#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crtr/model.h"

namespace crtr {

/// Hashes one network's windows. A move changes few small windows, so the states of a search or a
/// batch share most of theirs, and the network need run on each only once.
class WindowKeys {
 public:
  struct Window {
    std::uint64_t key;  ///< A hash of its cells, and never 0.
    int place;          ///< Its anchor's cell.
  };

  /// Whether a window's row fits in a machine word, and its result depends on nothing else.
  static bool suit(const Architecture& network);

  /// In reading order, and valid until the next call.
  std::span<const Window> of(std::span<const Cell> cells, const Architecture& network,
                             const Layout& board);

 private:
  void prepare(const Windows& windows, const Layout& board);

  Layout board_;
  std::vector<std::uint8_t> is_anchor_;  ///< By kind.
  std::vector<std::uint8_t> framed_;     ///< The cells, with background all round.
  std::vector<Window> found_;
};

}  // namespace crtr
