#pragma once

#include "encoders/encoder.h"

namespace crtr {

/// An `Encoder` is a place in the table.
struct NamedEncoder {
  std::string_view name;
  std::shared_ptr<const EncoderKind> kind;
};
std::vector<NamedEncoder>& encoder_table();

inline const EncoderKind& kind_of(Encoder encoder) {
  return *encoder_table().at(static_cast<std::size_t>(encoder)).kind;
}

inline bool is_convolutional(const Architecture& network) {
  return kind_of(network.encoder).trunk() == Trunk::conv;
}

}  // namespace crtr
