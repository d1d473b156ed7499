#include <fstream>
#include <memory>

#include "core/watch.h"
#include "data/formats/readers.h"
#include "data/formats/tree.h"
#include "data/formats/zip_file.h"
#include "text/input_file.h"

namespace crtr::data {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = ".npy";

Member open_npy_file(const fs::path& path) {
  return open_npy([path] {
    const auto file = std::make_shared<InputFile>(path);
    return Bytes{[file](std::span<char> bytes) { return file->read(bytes); }, file->size()};
  });
}

Bytes bytes_from(const fs::path& path, std::size_t offset) {
  const auto file = std::make_shared<std::ifstream>(path, std::ios::binary);
  file->seekg(static_cast<std::streamoff>(offset));
  return {[file](std::span<char> bytes) {
            return static_cast<std::size_t>(file->read(bytes.data(), std::ssize(bytes)).gcount());
          },
          fs::file_size(path) - offset};
}

/// numpy.save to an open file adds an array behind the others, and numpy.load gives only the first.
/// `rest` gets the number of bytes that belong to none.
std::vector<Member> arrays_in_turn(const fs::path& path, std::size_t& rest) {
  constexpr std::size_t kFewestEpisodes = 4;
  std::vector<Member> arrays;
  for (std::size_t offset = 0, end = fs::file_size(path); offset < end;
       offset += npy_size(bytes_from(path, offset))) {
    check_stop();
    if (std::string magic(kNpyMagic.size(), ' ');
        bytes_from(path, offset).read(magic) == 0 || magic != kNpyMagic) {
      rest = end - offset;
      break;
    }
    arrays.push_back(open_npy([path, offset] { return bytes_from(path, offset); }));
  }
  // A few arrays are more likely the observations, actions and rewards of the same steps.
  const bool are_episodes =
      arrays.size() >= kFewestEpisodes && std::ranges::all_of(arrays, [&](const Member& array) {
        return array.shape.size() > 1 && array.shape.size() == arrays[0].shape.size() &&
               array.shape.back() == arrays[0].shape.back();
      });
  if (arrays.size() > 1 && !are_episodes)
    fail(
        "it holds {} arrays one after another; save them with numpy.savez, or say --assume whole "
        "to read only the first",
        arrays.size());
  return arrays;
}

std::vector<std::string> arrays_among(const std::vector<std::string>& files) {
  std::vector<std::string> arrays;
  for (const std::string& file : files) {
    if (file.ends_with(kEnding)) arrays.push_back(file.substr(0, file.size() - kEnding.size()));
  }
  return arrays;
}

}  // namespace

void read_npy(const fs::path& path, const Choices& choices, Part blank, const Sink& sink) {
  blank.format = "npy";
  std::size_t rest = 0;
  std::vector arrays{open_npy_file(path)};
  if (arrays[0].is_numeric() && !choices.assumes(Assumption::whole))
    arrays = arrays_in_turn(path, rest);
  for (std::size_t number = 0; number < arrays.size(); ++number) {
    if (arrays.size() > 1) {
      blank.role = Part::Role::one_of_many;
      blank.group = blank.id = std::to_string(number);
    }
    blank.members = {arrays[number]};
    blank.members[0].name = "observations";
    sink.take(blank);
  }
  // Fewer bytes than that cannot be another row.
  if (rest > 0 && static_cast<double>(rest) >= arrays.back().count(1))
    fail(
        "{} bytes follow the last array, so its header may be out of date; say --assume whole to "
        "read only the first array, as NumPy does",
        rest);
}

void read_npy_folder(const fs::path& path, Part blank, const Sink& sink) {
  std::vector<std::string> files;
  for (const fs::path& file : fs::directory_iterator(path)) files.push_back(file.filename());
  blank.format = "npy";
  const auto open = [&](const std::string& name) { return open_npy_file(path / (name + ".npy")); };
  read_tree(Tree::of_paths(arrays_among(files), open), blank, sink);
}

void read_zip(const fs::path& path, const Choices& choices, Part blank, const Sink& sink) {
  const auto zip = std::make_shared<const ZipReader>(path, choices.is_literal);
  const std::vector<std::string> files = zip->names();
  blank.stored_bytes = static_cast<double>(fs::file_size(path));
  for (const std::string& file : files) {
    if (file.ends_with(".pkl"))
      fail("this is a PyTorch pickle, which is never opened; save the arrays with numpy.savez");
    if (!describes_zarr(file)) continue;
    const auto read = [zip](const std::string& name) {
      const Bytes member = zip->open(name);
      std::string bytes(member.size, '\0');
      if (member.read(bytes) != bytes.size()) fail("{} is truncated", name);
      return bytes;
    };
    return read_zarr({files, read}, choices, std::move(blank), sink);
  }
  const std::vector<std::string> arrays = arrays_among(files);
  if (arrays.empty())
    fail("this archive holds no NumPy arrays; save a spreadsheet as CSV, and unpack anything else");
  blank.format = "npz";
  const auto open = [zip](const std::string& name) {
    return open_npy([zip, name] { return zip->open(name + ".npy"); });
  };
  read_tree(Tree::of_paths(arrays, open), blank, sink);
}

}  // namespace crtr::data
