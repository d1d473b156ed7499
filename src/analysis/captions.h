#pragma once

#include <string_view>
#include <vector>

namespace crtr {

/// What a reader needs in order to follow one kind of figure.
struct Caption {
  std::string_view title;  ///< How the titles of such figures start.
  std::string_view explanation;
  std::vector<std::string_view> shares;  ///< Columns from 0 to 1, which the page shows in percent.
};

/// Empty for a title of no known kind.
Caption caption_for(std::string_view title);

}  // namespace crtr
