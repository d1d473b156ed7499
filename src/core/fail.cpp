#include "core/fail.h"

#include "text/user_names.h"

namespace crtr {

void throw_error(fmt::string_view format, fmt::format_args args) {
  const std::string message = fmt::vformat(format, args);
  throw Error(message.find_first_of("\r\n") == std::string::npos ? message
                                                                 : shown_name(message, SIZE_MAX));
}

void throw_within(std::string_view place, const Error& error) {
  throw Error(fmt::format("{}: {}", shown_name(place, SIZE_MAX), error.what()));
}

}  // namespace crtr
