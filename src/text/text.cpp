#include "crtr/text.h"

#include <algorithm>
#include <array>
#include <memory>

#include "core/fail.h"
#include "core/limits.h"
#include "core/watch.h"
#include "text/decoder.h"
#include "text/input_file.h"

namespace crtr {
namespace {

constexpr std::size_t kPiece = 1 << 14;

std::string located(std::string_view source, std::size_t line, std::string_view cause) {
  return fmt::format("{}:{}: {}", source, line + 1, cause);
}

/// Decodes bytes as they are needed, and cuts them into lines.
class Splitter {
 public:
  /// Writes to its argument, and returns how many bytes and whether they are the last.
  using Read = std::function<std::pair<std::size_t, bool>(std::span<char>)>;

  Splitter(std::string source, Read read, std::size_t longest)
      : source_(std::move(source)), read_(std::move(read)), longest_(longest) {}

  std::optional<std::string> next() {
    std::string line;
    while (start_ < plain_.size() || refill()) {
      const std::size_t end = std::min(plain_.find('\n', start_), plain_.size());
      const auto part = std::string_view(plain_).substr(start_, end - start_);
      if (part.find('\0') != std::string_view::npos)
        reject("this is binary data, not text; UTF-16 needs its byte-order mark");
      if (line.append(part).size() > longest_)
        reject(fmt::format("the line is over the limit of {} MB", longest_ / limits::kMegabyte));
      start_ = end + 1;
      if (end == plain_.size()) continue;
      ++number_;
      return line;
    }
    return line.empty() ? std::nullopt : std::optional(std::move(line));
  }

  /// Whether `next` need not wait, after reading for as long as `has_input` holds.
  bool has_next(const std::function<bool()>& has_input) {
    for (std::size_t seen = start_; plain_.find('\n', seen) == std::string::npos;) {
      if (ended_ || plain_.size() > start_ + longest_) break;
      if (!has_input()) return false;
      plain_.erase(0, std::exchange(start_, 0));
      seen = plain_.size();
      read_piece();
    }
    return true;
  }

  Text whole() {
    Text text{source_, {}};
    while (auto line = next()) {
      if (text.lines.size() == limits::kTextLines)
        reject(fmt::format("the file is over the limit of {} lines", limits::kTextLines));
      text.lines.push_back(std::move(*line));
    }
    return text;
  }

 private:
  [[noreturn]] void reject(std::string_view cause) const {
    throw Error(located(source_, number_, cause));
  }

  bool refill() {
    plain_.clear();
    start_ = 0;
    while (plain_.empty() && !ended_) read_piece();
    return !plain_.empty();
  }

  void read_piece() {
    check_stop();
    std::array<char, kPiece> piece{};
    const auto [count, last] = read_(piece);
    ended_ = last;
    decoder_.decode({piece.data(), count}, ended_, plain_);
  }

  std::string source_;
  Read read_;
  std::size_t longest_;
  Decoder decoder_;
  std::string plain_;
  std::size_t start_ = 0;
  std::size_t number_ = 0;
  bool ended_ = false;
};

}  // namespace

Text Text::decode(std::string source, std::string_view bytes) {
  const auto read = [&](std::span<char> piece) {
    const std::size_t count = bytes.copy(piece.data(), piece.size());
    bytes.remove_prefix(count);
    return std::pair(count, bytes.empty());
  };
  return Splitter(std::move(source), read, limits::kLine).whole();
}

Text Text::read(const std::filesystem::path& path) {
  InputFile file(path);
  const auto read = [&](std::span<char> piece) {
    file.check_size(limits::kTextFile);
    const std::size_t count = file.read(piece);
    return std::pair(count, file.ended());
  };
  return Splitter(file.name(), read, limits::kLine).whole();
}

std::string Text::at(std::size_t line, std::string_view cause) const {
  return located(source, line, cause);
}

Lines::Lines(const Text& text)
    : source_(text.source), next_([&text, number = std::size_t{0}]() mutable {
        return number < text.lines.size() ? std::optional(text.lines[number++]) : std::nullopt;
      }) {}

Lines::Lines(const std::filesystem::path& path, std::size_t longest) {
  const auto file = std::make_shared<InputFile>(path);
  source_ = file->name();
  const auto splitter = std::make_shared<Splitter>(
      source_,
      [file](std::span<char> piece) {
        const std::size_t count = file->read(piece, true);
        return std::pair(count, file->ended());
      },
      longest > 0 ? longest : limits::kInstanceLine);
  next_ = [splitter] { return splitter->next(); };
  if (file->size() > 0) return;
  comes_within_ = [file, splitter](int milliseconds) {
    return splitter->has_next([&] { return file->has_input_within(milliseconds); });
  };
}

bool Lines::pauses(std::size_t ahead) {
  // Long enough for a writer that is only slow, and short beside a search.
  constexpr int kMilliseconds = 10;
  while (comes_within_ && ahead_.size() <= ahead) {
    if (!comes_within_(kMilliseconds)) return true;
    if (peek(ahead_.size()) == nullptr) break;
  }
  return false;
}

std::string Lines::at(std::size_t line, std::string_view cause) const {
  return located(source_, line, cause);
}

const std::string* Lines::peek(std::size_t ahead) {
  while (ahead_.size() <= ahead) {
    if (on_wait_ && comes_within_ && !comes_within_(0)) on_wait_();
    auto line = next_();
    if (!line) return nullptr;
    ahead_.push_back(std::move(*line));
  }
  return &ahead_[ahead];
}

std::optional<std::string> Lines::take() {
  if (peek() == nullptr) return std::nullopt;
  std::string line = std::move(ahead_.front());
  ahead_.pop_front();
  ++taken_;
  return line;
}

}  // namespace crtr
