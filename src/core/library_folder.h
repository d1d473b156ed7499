#pragma once

#include <filesystem>

namespace crtr {

/// Where this library was loaded from. What comes with it is found from there, wherever it is
/// built or installed.
std::filesystem::path library_folder();

}  // namespace crtr
