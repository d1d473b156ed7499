#include "domains/pddl/tasks.h"

#include <algorithm>

#include "core/fail.h"
#include "core/state_store.h"
#include "domains/pddl/read/read.h"
#include "domains/pddl/read/syntax.h"
#include "io/bytes.h"

namespace crtr::pddl {
namespace {

constexpr std::size_t kMostKeptTasks = 1024;
constexpr std::size_t kMostKeptText = 64 * limits::kMegabyte;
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
  const Stopwatch reading;
  const std::string text = plain_text(lines);
  const std::shared_ptr<Entry> entry = add(lines.source(), text, reading);
  std::string context;
  append_number(context, entry->hash);
  context += text;
  return {.context = {context.begin(), context.end()}, .start = entry->task.start};
}

std::shared_ptr<Tasks::Entry> Tasks::add(std::string source, std::string_view text,
                                         const Stopwatch& reading) {
  auto entry = std::make_shared<Entry>(rules_, read_statement(*rules_, std::move(source), text));
  entry->hash = hash_of(text);
  entry->bytes = text.size();
  entry->seconds_to_read = reading.seconds();
  const std::scoped_lock lock(mutex_);
  std::size_t bytes = 0;
  std::size_t count = 0;
  kept_.remove_if([&](const std::shared_ptr<Entry>& each) {
    return (bytes += each->bytes) > kMostKeptText || ++count > kMostKeptTasks;
  });
  kept_.push_front(entry);
  return entry;
}

std::shared_ptr<Tasks::Entry> Tasks::find(std::uint64_t hash) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(kept_, hash, &Entry::hash);
  if (found == kept_.end()) return nullptr;
  kept_.splice(kept_.begin(), kept_, found);
  return kept_.front();
}

const std::shared_ptr<Tasks::Workspace>& Tasks::workspace(const Problem& problem) {
  thread_local std::shared_ptr<Workspace> last;
  const auto hash = number_at<std::uint64_t>(bytes_in(problem), 0);
  if (last && last->entry->hash == hash && last->entry->task.rules == rules_) return last;
  std::shared_ptr<Entry> entry = find(hash);
  if (!entry) {
    if (hash_of(text_of(problem)) != hash) fail("this problem is not a task of this PDDL domain");
    entry = add("a stored task", text_of(problem), {});
  }
  if (problem.start.size() != entry->task.start.size()) fail("this is not a state of the task");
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

}  // namespace crtr::pddl
