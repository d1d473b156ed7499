#pragma once

#include "crtr/data.h"
#include "crtr/text.h"
#include "data/dataset_builder.h"

namespace crtr {

void read_csv(Lines& lines, const Notify& notify, DatasetBuilder& builder);

}  // namespace crtr
