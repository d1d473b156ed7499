#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <span>
#include <string>

#include "crtr/reading.h"

namespace crtr::video {

/// For a program that lives in a Python: the one that has the packages for video.
void use_python(std::string program);

/// The process that decodes and embeds, which is python/crtr/_video. It answers one request with
/// several replies, each of which is a line of JSON and perhaps some bytes.
class Helper {
 public:
  struct Reply {
    nlohmann::json about;
    std::string bytes;
  };

  explicit Helper(const nlohmann::json& request);
  Helper(const Helper&) = delete;
  Helper& operator=(const Helper&) = delete;
  ~Helper();

  /// Throws Error if the helper has given up.
  Reply next();

 private:
  void read_more();

  pid_t process_ = 0;
  int replies_ = -1;
  std::string unread_;
};

/// A small JPEG of each, in base 64. It is empty where the video cannot be read.
std::vector<std::string> pictures_of(std::span<const Provenance::Still> stills);

}  // namespace crtr::video
