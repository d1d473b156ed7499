#pragma once

#include <list>
#include <mutex>

#include "pddl/read/source.h"
#include "pddl/relaxed/graph.h"
#include "pddl/successor_generator.h"
#include "pddl/wl_features.h"

namespace crtr::pddl {

/// The tasks of one domain. A Problem is plain data, so its context is the task's text, after a
/// hash by which the Task is found again. Those used lately are kept, and others read anew.
class Tasks {
 public:
  struct Entry {
    Entry(std::shared_ptr<const Schema> rules, Statement statement, Packing packing)
        : task(std::move(rules), std::move(statement), packing) {}

    Task task;
    std::uint64_t hash = 0;
    std::size_t bytes = 0;
    std::shared_ptr<const Graph> graph;   ///< Only a small one is kept. The mutex guards it.
    std::optional<std::string> obstacle;  ///< Empty if none was found. The mutex guards it too.
  };
  /// What one thread needs to work on one task.
  struct Workspace {
    explicit Workspace(std::shared_ptr<Entry> of)
        : entry(std::move(of)), generator(entry->task), features(entry->task) {}

    std::shared_ptr<Entry> entry;
    SuccessorGenerator generator;
    WlFeatures features;
  };

  /// `hash` tells these rules from others.
  Tasks(std::shared_ptr<const Schema> rules, std::uint64_t hash)
      : rules_(std::move(rules)), hash_(hash) {}

  /// Throws Error for a mistake in the file.
  Problem read(Lines& lines);
  static std::string_view text_of(const Problem& problem);

  /// This thread's, until it asks about another task. Throws Error for a problem of another domain.
  const std::shared_ptr<Workspace>& workspace(const Problem& problem);
  std::shared_ptr<const Graph> graph(const Problem& problem);
  /// What `find_obstacle` says of the task.
  std::optional<std::string> obstacle(const Problem& problem);

 private:
  std::uint64_t hash_of(std::string_view text) const;
  std::shared_ptr<Entry> find(std::uint64_t hash, std::size_t state_size);
  std::shared_ptr<Entry> add(const Source& source, Packing packing);

  std::shared_ptr<const Schema> rules_;
  std::uint64_t hash_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> kept_;  ///< The latest first.
};

}  // namespace crtr::pddl
