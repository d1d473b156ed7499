#pragma once

#include "crtr/notation.h"
#include "jobshop/shop_forms.h"

namespace crtr::jobshop {

void read_shops(Lines& lines, Form form, const OnInstance& on_instance);
/// In the standard form, which has no heads or tails.
std::string format_shop(const Shop& shop);

}  // namespace crtr::jobshop
