#include "pddl/tasks.h"

#include <algorithm>

#include "core/fail.h"
#include "core/state_store.h"
#include "io/bytes.h"
#include "pddl/read/read.h"
#include "pddl/why/why.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kMostKeptTasks = 1024;
constexpr std::size_t kMostKeptText = 8 * limits::kMegabyte;
constexpr std::size_t kMostKeptEdges = 30'000;

std::string_view bytes_in(const Problem& problem) {
  if (problem.context.size() < sizeof(std::uint64_t)) fail("this problem is not a PDDL task");
  return bytes_of<std::uint8_t>(problem.context);
}

}  // namespace

std::uint64_t Tasks::hash_of(std::string_view text) const {
  return mixed(hash_,
               lasting_hash({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}));
}

std::string_view Tasks::text_of(const Problem& problem) {
  return bytes_in(problem).substr(sizeof(std::uint64_t));
}

Problem Tasks::read(Lines& lines) {
  const Source source = read_source(lines);
  const std::shared_ptr<Entry> entry = add(source, Packing::compact);
  std::string hash;
  append_number(hash, entry->hash);
  Problem problem{.context = {hash.begin(), hash.end()}, .start = entry->task.start};
  problem.context.insert(problem.context.end(), source.text.begin(), source.text.end());
  return problem;
}

std::shared_ptr<Tasks::Entry> Tasks::add(const Source& source, Packing packing) {
  auto entry = std::make_shared<Entry>(rules_, read_statement(*rules_, source), packing);
  entry->hash = hash_of(source.text);
  entry->bytes = source.text.size();
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  std::size_t count = 0;
  kept_.remove_if([&](const std::shared_ptr<Entry>& each) {
    bytes += each->bytes;
    ++count;
    return count > 1 && (bytes > kMostKeptText || count > kMostKeptTasks);
  });
  kept_.push_front(entry);
  return entry;
}

std::shared_ptr<Tasks::Entry> Tasks::find(std::uint64_t hash, std::size_t state_size) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(kept_, [&](const std::shared_ptr<Entry>& each) {
    return each->hash == hash && each->task.start.size() == state_size;
  });
  if (found == kept_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found);
  return kept_.front();
}

const std::shared_ptr<Tasks::Workspace>& Tasks::workspace(const Problem& problem) {
  thread_local std::shared_ptr<Workspace> last;
  const auto hash = number_at<std::uint64_t>(bytes_in(problem), 0);
  const std::size_t size = problem.start.size();
  if (last && last->entry->hash == hash && last->entry->task.rules == rules_ &&
      last->entry->task.start.size() == size)
    return last;
  std::shared_ptr<Entry> entry = find(hash, size);
  if (!entry) {
    if (hash_of(text_of(problem)) != hash) fail("this problem is not a task of this PDDL domain");
    const Source source{"a stored task", std::string(text_of(problem))};
    entry = add(source, Packing::compact);
    if (entry->task.start.size() != size) entry = add(source, Packing::bits);
    if (entry->task.start.size() != size) fail("this is not a state of the task");
  }
  return last = std::make_shared<Workspace>(std::move(entry));
}

std::shared_ptr<const Graph> Tasks::graph(const Problem& problem) {
  const std::shared_ptr<Entry> entry = workspace(problem)->entry;
  std::unique_lock lock(mutex_);
  if (entry->graph) return entry->graph;
  lock.unlock();
  auto made = std::make_shared<const Graph>(entry->task);
  lock.lock();
  if (made->edges.size() <= kMostKeptEdges) entry->graph = made;
  return made;
}

std::optional<std::string> Tasks::obstacle(const Problem& problem) {
  const std::shared_ptr<Entry> entry = workspace(problem)->entry;
  std::unique_lock lock(mutex_);
  if (!entry->obstacle) {
    lock.unlock();
    std::string found = find_obstacle(entry->task).value_or("");
    lock.lock();
    entry->obstacle = std::move(found);
  }
  return entry->obstacle->empty() ? std::nullopt : entry->obstacle;
}

}  // namespace crtr::pddl
