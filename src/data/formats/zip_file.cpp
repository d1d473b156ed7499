#include "data/formats/zip_file.h"

#include <zip.h>

#include <algorithm>
#include <exception>
#include <ranges>

#include "core/fail.h"
#include "core/watch.h"
#include "io/atomic_file.h"

namespace crtr::data {
namespace {

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Zip open_zip(const std::filesystem::path& path) {
  int code = 0;
  Zip zip(zip_open(path.c_str(), ZIP_RDONLY, &code), zip_discard);
  if (zip) return zip;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string cause = zip_error_strerror(&error);
  zip_error_fini(&error);
  fail("cannot open the npz archive: {}", cause);
}

/// The entry must outlive the source.
zip_source_t* source_of(zip_t* zip, const ZipEntry& entry) {
  const Spool::Whole whole = entry.body->behind(entry.header);
  return whole.file == nullptr
             ? zip_source_buffer(zip, std::to_address(whole.bytes.begin()), whole.bytes.size(), 0)
             : zip_source_filep(zip, whole.file, whole.start, -1);
}

/// Takes the archive from libzip, whose own sinks hold it all in memory, or leave a temporary file
/// behind after a kill.
struct Outlet {
  const AtomicFile& file;
  std::uint64_t position = 0;
  std::uint64_t size = 0;
  std::exception_ptr failure;

  zip_int64_t act(void* data, zip_uint64_t length, zip_source_cmd_t command) try {
    switch (command) {
      case ZIP_SOURCE_WRITE:
        file.write({static_cast<const char*>(data), length});
        position += length;
        size = std::max(size, position);
        return static_cast<zip_int64_t>(length);
      case ZIP_SOURCE_SEEK_WRITE:
        position = zip_source_seek_compute_offset(position, size, data, length, nullptr);
        file.seek(position);
        return 0;
      case ZIP_SOURCE_TELL_WRITE:
        return static_cast<zip_int64_t>(position);
      case ZIP_SOURCE_STAT:
        zip_stat_init(static_cast<zip_stat_t*>(data));
        return sizeof(zip_stat_t);
      case ZIP_SOURCE_ERROR: {
        const zip_error_t error{.zip_err = ZIP_ER_WRITE};
        return zip_error_to_data(&error, data, length);
      }
      case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_WRITABLE;
      default:
        return 0;
    }
  } catch (...) {
    failure = std::current_exception();
    return -1;
  }
};

}  // namespace

ZipReader::ZipReader(const std::filesystem::path& path, bool takes_first)
    : archive_(open_zip(path)),
      stored_bytes_(static_cast<double>(std::filesystem::file_size(path))) {
  for (zip_int64_t index = 0; index < zip_get_num_entries(archive_.get(), 0); ++index) {
    check_stop_at(index);
    const char* name = zip_get_name(archive_.get(), index, 0);
    if (name != nullptr && !(takes_first && places_.contains(name))) places_[name] = index;
  }
}

std::vector<std::string> ZipReader::names() const {
  const auto names = std::views::keys(places_);
  return {names.begin(), names.end()};
}

Bytes ZipReader::open(const std::string& name) const {
  const auto place = places_.find(name);
  if (place == places_.end()) fail("the archive holds no {}", name);
  zip_stat_t stated{};
  if (zip_stat_index(archive_.get(), place->second, 0, &stated) != 0)
    fail("{}", zip_strerror(archive_.get()));
  // Against the whole archive, since flags and the like shrink a thousandfold on their own.
  check_expansion(stored_bytes_, static_cast<double>(stated.size));
  zip_file_t* opened = zip_fopen_index(archive_.get(), place->second, 0);
  if (opened == nullptr) fail("{}", zip_strerror(archive_.get()));
  const std::shared_ptr<zip_file_t> file(
      opened, [archive = archive_](zip_file_t* closing) { zip_fclose(closing); });
  const auto read = [file, name, left = stated.size](std::span<char> bytes) mutable {
    const zip_int64_t count = zip_fread(file.get(), bytes.data(), bytes.size());
    left -= count;
    char beyond = 0;
    if (count < 0 || (left == 0 && zip_fread(file.get(), &beyond, 1) != 0))
      fail("{} is damaged: {}", name, zip_file_strerror(file.get()));
    return static_cast<std::size_t>(count);
  };
  return {read, stated.size};
}

void write_zip(const std::filesystem::path& path, const std::vector<ZipEntry>& entries) {
  const AtomicFile file(path, AtomicFile::Order::any);
  Outlet outlet{file};
  zip_source_t* destination = zip_source_function_create(
      [](void* self, auto... request) { return static_cast<Outlet*>(self)->act(request...); },
      &outlet, nullptr);
  Zip zip(zip_open_from_source(destination, ZIP_CREATE | ZIP_TRUNCATE, nullptr), zip_discard);
  if (!zip) {
    zip_source_free(destination);
    fail("{}: cannot start the archive", path.string());
  }
  for (const ZipEntry& entry : entries) {
    zip_source_t* source = source_of(zip.get(), entry);
    const zip_int64_t index = zip_file_add(zip.get(), entry.name.c_str(), source, 0);
    if (index < 0) {
      zip_source_free(source);
      fail("{}: cannot write: {}", path.string(), zip_strerror(zip.get()));
    }
    zip_set_file_compression(zip.get(), index, ZIP_CM_DEFLATE, 1);
  }
  // libzip frees the archive only if it closes it.
  zip_t* closing = zip.release();
  if (zip_close(closing) != 0) zip.reset(closing);
  if (outlet.failure) std::rethrow_exception(outlet.failure);
  if (zip) fail("{}: cannot write: {}", path.string(), zip_strerror(zip.get()));
  file.commit();
}

}  // namespace crtr::data
