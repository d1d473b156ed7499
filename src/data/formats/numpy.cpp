#include <memory>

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

std::vector<std::string> arrays_among(const std::vector<std::string>& files) {
  std::vector<std::string> arrays;
  for (const std::string& file : files) {
    if (file.ends_with(kEnding)) arrays.push_back(file.substr(0, file.size() - kEnding.size()));
  }
  return arrays;
}

}  // namespace

void read_npy(const fs::path& path, Part blank, const Sink& sink) {
  blank.format = "npy";
  blank.members.push_back(open_npy_file(path));
  blank.members[0].name = "observations";
  sink.take(blank);
}

void read_npy_folder(const fs::path& path, Part blank, const Sink& sink) {
  std::vector<std::string> files;
  for (const fs::path& file : fs::directory_iterator(path)) files.push_back(file.filename());
  blank.format = "npy";
  const auto open = [&](const std::string& name) { return open_npy_file(path / (name + ".npy")); };
  read_tree(Tree::of_paths(arrays_among(files), open), blank, sink);
}

void read_zip(const fs::path& path, Part blank, const Sink& sink) {
  const ZipReader zip(path);
  const std::vector<std::string> files = zip.names();
  blank.stored_bytes = static_cast<double>(fs::file_size(path));
  for (const std::string& file : files) {
    if (file.ends_with(".pkl"))
      fail("this is a PyTorch pickle, which is never opened; save the arrays with numpy.savez");
    if (!describes_zarr(file)) continue;
    const auto read = [zip](const std::string& name) {
      const Bytes member = zip.open(name);
      std::string bytes(member.size, '\0');
      if (member.read(bytes) != bytes.size()) fail("{} is truncated", name);
      return bytes;
    };
    return read_zarr({files, read}, std::move(blank), sink);
  }
  const std::vector<std::string> arrays = arrays_among(files);
  if (arrays.empty())
    fail("this archive holds no NumPy arrays; save a spreadsheet as CSV, and unpack anything else");
  blank.format = "npz";
  const auto open = [zip](const std::string& name) {
    return open_npy([zip, name] { return zip.open(name + ".npy"); });
  };
  read_tree(Tree::of_paths(arrays, open), blank, sink);
}

}  // namespace crtr::data
