#pragma once

#include "data/part.h"

namespace crtr::data {

/// Arrays in groups, as HDF5, Zarr and npz files have them. A group's path is empty, or ends in a
/// slash.
struct Tree {
  struct Entry {
    std::string name;
    bool is_group = false;
  };

  std::function<std::vector<Entry>(const std::string& group)> list;
  /// May throw Error, which matters only if the array is wanted.
  std::function<Member(const std::string& path)> open;

  /// The groups that these arrays' paths imply.
  static Tree of_paths(std::vector<std::string> paths, decltype(open) open);
};

/// Passes on a part for each episode, if those have groups of their own, and else one for all.
/// `blank` has all but the members.
void read_tree(const Tree& tree, const Part& blank, const Sink& sink);

}  // namespace crtr::data
