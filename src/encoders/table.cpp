#include "encoders/table.h"

#include "encoders/conv/conv.h"
#include "encoders/dense/dense.h"
#include "encoders/moves/moves.h"
#include "encoders/pairs/pairs.h"
#include "encoders/parities/parities.h"
#include "encoders/terms/terms.h"
#include "encoders/window/window.h"

namespace crtr {

std::vector<NamedEncoder>& encoder_table() {
  // Those that `Encoder` names go first, in its order.
  static std::vector<NamedEncoder> table{
      {"dense", std::make_shared<DenseEncoder>()},
      {"conv", std::make_shared<ConvEncoder>()},
      {"window", std::make_shared<WindowEncoder>()},
      {"pairs", std::make_shared<PairsEncoder>()},
      {"terms", std::make_shared<TermsEncoder>()},
      {"moves", std::make_shared<MovesEncoder>()},
      {"parities", std::make_shared<ParitiesEncoder>()},
  };
  return table;
}

std::vector<std::string_view> names_of(Encoder /*tag*/) {
  std::vector<std::string_view> names;
  for (const NamedEncoder& encoder : encoder_table()) names.push_back(encoder.name);
  return names;
}

}  // namespace crtr
