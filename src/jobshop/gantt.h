#pragma once

#include "jobshop/shop.h"

namespace crtr::jobshop {

/// An SVG element, with a row for each machine and a colour for each job. The plan must be legal.
std::string draw_gantt_chart(const Shop& shop, const Plan& plan);

}  // namespace crtr::jobshop
