#pragma once

namespace crtr {

/// The address of a function in the LibTorch back end. That is loaded on first use, so that solving
/// starts at once and works without it.
void* torch_function(const char* name);

}  // namespace crtr
