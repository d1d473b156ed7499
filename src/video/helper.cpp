#include "video/helper.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "core/fail.h"
#include "core/library_folder.h"
#include "core/watch.h"
#include "io/atomic_file.h"

namespace crtr::video {
namespace {

std::string own_python;

std::filesystem::path helpers_folder() { return library_folder() / "../share/crtr"; }

std::string python_for_video() {
  if (const char* chosen = std::getenv("CRTR_VIDEO_PYTHON")) return chosen;
  // Only a checkout's build has this, which sets up an environment when it is first needed.
  if (const auto script = helpers_folder() / "python"; std::filesystem::exists(script))
    return script;
  if (!own_python.empty()) return own_python;
  const char* of_wheel = std::getenv("CRTR_PYTHON");
  return of_wheel != nullptr ? of_wheel : "python3";
}

}  // namespace

void use_python(std::string program) { own_python = std::move(program); }

Helper::Helper(const nlohmann::json& request) {
  // A file and not a pipe, so that writing cannot block.
  const int asked = memfd_create("request", MFD_CLOEXEC);
  std::array<int, 2> ends{};
  int problem = asked < 0 || pipe2(ends.data(), O_CLOEXEC) != 0 ? errno : 0;
  if (problem != 0) fail("cannot start reading videos: {}", std::strerror(problem));
  replies_ = ends[0];
  problem =
      write_all(asked, request.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  lseek(asked, 0, SEEK_SET);
  std::array<std::string, 5> words{
      python_for_video(), "-P", "-c",
      "import sys; sys.path.insert(0, sys.argv[1]); from _video.serve import main; main()",
      helpers_folder()};
  std::array<char*, words.size() + 1> arguments{};
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, asked, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  if (problem == 0)
    problem = posix_spawnp(&process_, arguments[0], &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  close(asked);
  close(ends[1]);
  if (problem == 0) return;
  close(replies_);
  fail(
      "videos need Python with crtr[video] installed, and {} cannot start: {}; name another in "
      "CRTR_VIDEO_PYTHON, or say --cameras none",
      words[0], std::strerror(problem));
}

Helper::~Helper() {
  close(replies_);
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Helper::read_more() {
  constexpr int kMillisecondsBetweenLooks = 50;
  for (pollfd waiting{.fd = replies_, .events = POLLIN};
       poll(&waiting, 1, kMillisecondsBetweenLooks) <= 0;)
    check_stop();
  check_stop();
  std::array<char, 1 << 16> piece{};
  const ssize_t size = read(replies_, piece.data(), piece.size());
  if (size <= 0) fail("the Python that reads the videos has ended before its work was done");
  unread_.append(piece.data(), size);
}

Helper::Reply Helper::next() {
  while (unread_.find('\n') == std::string::npos) read_more();
  const std::size_t start = unread_.find('\n') + 1;
  Reply reply{nlohmann::json::parse(unread_.substr(0, start), nullptr, false)};
  if (!reply.about.is_object())
    fail("the Python that reads the videos prints something of its own");
  if (reply.about.contains("error")) fail("{}", reply.about["error"].get<std::string>());
  const std::size_t size = reply.about.value("bytes", std::size_t{0});
  while (unread_.size() < start + size) read_more();
  reply.bytes = unread_.substr(start, size);
  unread_.erase(0, start + size);
  return reply;
}

std::vector<std::string> pictures_of(std::span<const Provenance::Still> stills) {
  std::vector<std::string> pictures;
  if (stills.empty()) return pictures;
  nlohmann::json request{{"do", "pictures"}};
  for (const auto& [file, seconds] : stills)
    request["stills"].push_back({{"file", file}, {"seconds", seconds}});
  Helper helper(request);
  while (pictures.size() < stills.size()) pictures.push_back(helper.next().bytes);
  return pictures;
}

}  // namespace crtr::video
