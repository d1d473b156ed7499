#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "data/formats/npy.h"
#include "data/spool.h"

struct zip;

namespace crtr::data {

/// The files in a zip archive, unpacked only as far as they are read.
class ZipReader {
 public:
  /// An archive grows by adding a name again, so the last of a name counts, unless `takes_first`.
  explicit ZipReader(const std::filesystem::path& path, bool takes_first = false);

  std::vector<std::string> names() const;
  /// Throws Error if it would unpack to more than the limits allow. The last read checks its CRC.
  Bytes open(const std::string& name) const;

 private:
  std::shared_ptr<zip> archive_;
  double stored_bytes_;
  std::map<std::string, std::uint64_t> places_;
};

/// A file to put in an archive: a header, and then what a spool holds.
struct ZipEntry {
  std::string name;
  std::string header;
  Spool* body;  ///< Writing uses it up.
};

/// Replaces the archive atomically.
void write_zip(const std::filesystem::path& path, const std::vector<ZipEntry>& entries);

}  // namespace crtr::data
