#pragma once

#include <filesystem>

namespace crtr {

/// Exclusive use of a folder. The lock dies with its process.
class FolderLock {
 public:
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int descriptor_;
};

}  // namespace crtr
