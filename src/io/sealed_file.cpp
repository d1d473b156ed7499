#include "io/sealed_file.h"

#include "core/fail.h"
#include "core/limits.h"
#include "io/atomic_file.h"
#include "io/checksum.h"
#include "text/input_file.h"
#include "text/strings.h"

namespace crtr {

void write_sealed(const std::filesystem::path& path, ArchiveFormat format, std::string_view bytes) {
  AtomicFile file(path);
  file.write(fmt::format("{} {} {}\n", format.name, format.version, crc32c(bytes)));
  file.write(bytes);
  file.commit();
}

Sealed read_sealed(const std::filesystem::path& path, ArchiveFormat format) {
  constexpr std::size_t kLongestSeal = 100;
  std::string bytes = read_bytes(path, limits::kModelFile);
  const std::string seal = bytes.substr(0, std::min(bytes.find('\n'), kLongestSeal));
  const auto words = split(seal, " ");
  if (words.size() != 3 || words[0] != format.name)
    fail("{}: this is not a {} file", path.string(), format.name);
  const int version = parse_number<int>(words[1]).value_or(0);
  if (version < 1) fail("{}: the file is damaged", path.string());
  if (version > format.version)
    fail("{}: format version {} needs a later crtr; this one reads up to {}", path.string(),
         words[1], format.version);
  bytes.erase(0, seal.size() + 1);
  if (parse_number<std::uint32_t>(words[2]) != crc32c(bytes))
    fail("{}: the file is damaged", path.string());
  return {version, std::move(bytes)};
}

}  // namespace crtr
