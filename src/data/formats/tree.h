#pragma once

#include "data/choices.h"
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
  /// Of a group or an array, if the format has any. It need give only those that `is_telling`.
  std::function<Attributes(const std::string& path)> attributes;

  /// The groups that these arrays' paths imply.
  static Tree of_paths(std::vector<std::string> paths, decltype(open) open);
};

/// Whether an attribute of this name says anything that is of use.
bool is_telling(std::string_view attribute);

/// Passes on a part for each episode, if those have groups of their own, and else one for all.
/// `blank` has all but the members.
void read_tree(const Tree& tree, const Part& blank, const Sink& sink);

}  // namespace crtr::data
