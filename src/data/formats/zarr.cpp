#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "core/watch.h"
#include "crtr/choice.h"
#include "data/formats/codecs.h"
#include "data/formats/readers.h"
#include "data/formats/tree.h"
#include "data/formats/zarr_format.h"
#include "data/names.h"
#include "io/bytes.h"
#include "io/checksum.h"

namespace crtr::data {
namespace {

using Extents = std::vector<std::size_t>;

constexpr double kMostValuesInChunkRow = 1 << 27;
constexpr std::size_t kChecksum = sizeof(std::uint32_t);

/// Counts through a box in C order. Returns false after its last place.
bool advance(Extents& place, const Extents& box) {
  for (std::size_t axis = box.size(); axis-- > 0; place[axis] = 0) {
    if (++place[axis] < box[axis]) return true;
  }
  return false;
}

std::string_view checked(std::string_view bytes) {
  const std::string_view body = bytes.substr(0, bytes.size() - std::min(kChecksum, bytes.size()));
  if (bytes.size() < kChecksum || crc32c(body) != number_at<std::uint32_t>(bytes, body.size()))
    fail("its checksum is wrong");
  return body;
}

/// Reads one array, a row of chunks at a time.
class ChunkReader {
 public:
  ChunkReader(const ZarrStore& store, std::string path, ZarrFormat format, bool is_trusted)
      : store_(&store),
        path_(std::move(path)),
        format_(std::move(format)),
        is_trusted_(is_trusted) {
    const double in_a_row = static_cast<double>(std::min(format_.chunk[0], format_.shape[0])) *
                            Member{.shape = format_.shape}.count(1);
    if (std::max({in_a_row, Member{.shape = format_.chunk}.count(),
                  Member{.shape = format_.shard}.count()}) > kMostValuesInChunkRow)
      fail("a row of {}'s chunks is over the limit of {} values; save it in smaller ones", path_,
           kMostValuesInChunkRow);
    for (const std::string& codec : format_.codecs) {
      if (std::ranges::count(name_list("blosc", "zstd", "gzip", "zlib", "crc32c"), codec) == 0)
        fail("{} needs the codec {}, which crtr lacks; save it with Blosc, zstd or gzip", path_,
             codec);
    }
  }

  void operator()(std::vector<double>& block) {
    const Extents& shape = format_.shape;
    Extents rows = shape;
    rows[0] = std::min(format_.chunk[0], shape[0] - std::min(shape[0], next_ * format_.chunk[0]));
    block.assign(static_cast<std::size_t>(Member{.shape = rows}.count()), format_.fill);
    Extents grid(shape.size(), 1);
    for (std::size_t axis = 1; axis < shape.size(); ++axis)
      grid[axis] = (shape[axis] + format_.chunk[axis] - 1) / format_.chunk[axis];
    Extents place(shape.size());
    for (bool more = !block.empty(); more; more = advance(place, grid)) {
      check_stop();
      Extents which = place;
      which[0] = next_;
      within(fmt::format("chunk {} of {}", fmt::join(which, "."), path_), [&] {
        if (const auto bytes = stored(which))
          scatter(unpacked(*bytes), place, rows, block);
        else if (!shard_ && !may_be_left_out(place))
          fail(
              "its file is missing; copy the store again, or say --assume whole if the writer left "
              "it out because it holds only {}",
              format_.fill);
      });
    }
    if (!block.empty())
      last_row_.assign(block.end() - std::ssize(block) / static_cast<std::ptrdiff_t>(rows[0]),
                       block.end());
    ++next_;
  }

 private:
  /// Writers may leave out a chunk that holds only the fill value, but so may a copy that broke
  /// off. The first is believed of flags, of a single value that begins so, and where the row
  /// before had come to that value already.
  bool may_be_left_out(const Extents& chunk) const {
    const std::string_view name = last_name(path_);
    const bool lists_episodes =
        name.ends_with("ends") || name.ends_with("starts") || names_episode_lengths(name);
    if (is_trusted_ || format_.of_truths) return true;
    if (lists_episodes) return false;
    if (is_label(meaning_in_group(name))) return true;
    if (next_ == 0) return Member{.shape = format_.shape}.count(1) == 1;
    Extents row = format_.shape;
    row[0] = 1;
    Extents place(row.size());
    for (const double value : last_row_) {
      bool inside = true;
      for (std::size_t axis = 1; axis < row.size(); ++axis)
        inside = inside && place[axis] / format_.chunk[axis] == chunk[axis];
      if (inside && value != format_.fill && !(std::isnan(value) && std::isnan(format_.fill)))
        return false;
      advance(place, row);
    }
    return true;
  }

  std::optional<std::string> file(const Extents& place) const {
    const std::string name = fmt::format("{}/{}{}", path_, format_.prefix,
                                         fmt::join(place, std::string(1, format_.separator)));
    if (std::ranges::binary_search(store_->names, name)) return store_->read(name);
    return std::nullopt;
  }

  std::optional<std::string> stored(const Extents& chunk) {
    if (format_.shard.empty()) return file(chunk);
    Extents shard = chunk;
    std::size_t entry = 0;
    std::size_t entries = 1;
    for (std::size_t axis = 0; axis < chunk.size(); ++axis) {
      const std::size_t each = format_.shard[axis] / format_.chunk[axis];
      shard[axis] /= each;
      entry = entry * each + chunk[axis] % each;
      entries *= each;
    }
    if (std::exchange(shard_place_, shard) != shard) shard_ = file(shard);
    if (!shard_) return std::nullopt;
    // Each entry is an offset and a length.
    constexpr std::size_t kEntry = 2 * sizeof(std::uint64_t);
    const std::size_t size = entries * kEntry + (format_.index_checked ? kChecksum : 0);
    if (shard_->size() < size) fail("it is truncated");
    std::string_view index =
        std::string_view(*shard_).substr(format_.index_first ? 0 : shard_->size() - size, size);
    if (format_.index_checked) index = checked(index);
    const auto offset = number_at<std::uint64_t>(index, entry * kEntry);
    if (offset == UINT64_MAX) return std::nullopt;
    return shard_->substr(std::min(offset, shard_->size()),
                          number_at<std::uint64_t>(index, entry * kEntry + kEntry / 2));
  }

  std::vector<double> unpacked(std::string bytes) const {
    std::vector<double> values(static_cast<std::size_t>(Member{.shape = format_.chunk}.count()));
    const std::size_t size = values.size() * format_.type.size;
    for (auto codec = format_.codecs.rbegin(); codec != format_.codecs.rend(); ++codec)
      bytes = *codec == "crc32c" ? std::string(checked(bytes))
                                 : load_codecs()(*codec, bytes, size + kChecksum).value_or("");
    if (bytes.size() != size) fail("it is damaged");
    format_.type.to_doubles(bytes, format_.big_endian, values);
    return values;
  }

  /// A chunk at the edge is stored whole, and reaches past the array.
  void scatter(const std::vector<double>& values, const Extents& chunk, const Extents& box,
               std::vector<double>& block) const {
    Extents inner(box.size());
    do {
      std::size_t from = 0;
      for (const std::size_t axis : format_.order) from = from * format_.chunk[axis] + inner[axis];
      std::size_t to = 0;
      bool inside = true;
      for (std::size_t axis = 0; axis < box.size(); ++axis) {
        const std::size_t along = chunk[axis] * format_.chunk[axis] + inner[axis];
        inside = inside && along < box[axis];
        to = to * box[axis] + along;
      }
      if (inside) block[to] = values[from];
    } while (advance(inner, format_.chunk));
  }

  const ZarrStore* store_;
  std::string path_;
  ZarrFormat format_;
  bool is_trusted_;
  std::size_t next_ = 0;
  std::vector<double> last_row_;
  Extents shard_place_;
  std::optional<std::string> shard_;
};

}  // namespace

bool describes_zarr(std::string_view file_name) {
  return std::ranges::count(name_list(".zgroup", ".zarray", "zarr.json"), last_name(file_name)) > 0;
}

void read_zarr(ZarrStore store, const Choices& choices, Part blank, const Sink& sink) {
  const bool is_trusted = choices.assumes(Assumption::whole);
  std::ranges::sort(store.names);
  // An archive may hold the store's folder, and not only what is in it.
  std::optional<std::string> root;
  std::map<std::string, Member> arrays;
  for (const std::string& name : store.names) {
    if (!describes_zarr(name)) continue;
    check_stop();
    const std::string folder = name.substr(0, name.size() - last_name(name).size());
    if (!root || folder.size() < root->size()) root = folder;
    if (folder.empty()) continue;
    const std::string path = folder.substr(0, folder.size() - 1);
    try {
      if (const auto format = ZarrFormat::parse(store.read(name))) {
        arrays[path] = {.shape = format->shape,
                        .of_bytes = format->of_bytes,
                        .numbers = [&store, is_trusted, path, own = *format] {
                          return in_blocks(ChunkReader(store, path, own, is_trusted));
                        }};
      }
    } catch (const Error& error) {
      arrays[path] = Member::unusable(path, error.what());
    }
  }
  const std::string base = root.value_or("");
  std::vector<std::string> paths;
  for (const auto& [path, array] : arrays) {
    if (path.starts_with(base)) paths.push_back(path.substr(base.size()));
  }
  if (paths.empty()) fail("this Zarr store has no group of arrays; give the folder above an array");
  blank.format = "Zarr";
  Tree tree =
      Tree::of_paths(paths, [&](const std::string& path) { return arrays.at(base + path); });
  tree.attributes = [&](const std::string& path) {
    for (const char* file : {"zarr.json", ".zattrs"}) {
      const std::string name =
          base + path + (path.empty() || path.ends_with('/') ? "" : "/") + file;
      if (std::ranges::binary_search(store.names, name))
        return parse_zarr_attributes(store.read(name));
    }
    return Attributes();
  };
  read_tree(tree, blank, sink);
}

}  // namespace crtr::data
