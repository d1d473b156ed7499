#include "text/dates.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ctime>

#include "text/strings.h"

namespace crtr {
namespace {

constexpr double kHour = 3600;

/// Empty unless the whole text has that format of strptime's.
std::optional<std::tm> parse_time(std::string_view text, const char* format) {
  const std::string whole(text);
  std::tm time{};
  const char* end = strptime(whole.c_str(), format, &time);
  return end != nullptr && *end == '\0' ? std::optional(time) : std::nullopt;
}

/// NaN unless the text is a day of the calendar, in that format.
double date_seconds(std::string_view text, const char* format) {
  const std::optional<std::tm> read = parse_time(text, format);
  if (!read) return NAN;
  const int year = 1900 + read->tm_year;
  const auto date =
      std::chrono::year(year < 100 ? 2000 + year : year) / (read->tm_mon + 1) / read->tm_mday;
  return date.ok()
             ? std::chrono::sys_days(date).time_since_epoch() / std::chrono::duration<double>(1)
             : NAN;
}

/// Adds hours, minutes, seconds and thousandths. strptime takes no fractions, nor hours past 23.
double add_clock(double seconds, std::string_view clock) {
  std::string text(clock);
  std::ranges::replace(text, ',', '.');
  double unit = kHour;
  for (const std::string_view piece : split(text, ":")) {
    seconds += unit * parse_number<double>(piece).value_or(NAN);
    unit /= unit > 1 ? 60 : 1000;
  }
  return seconds;
}

}  // namespace

std::optional<double> iso_seconds(std::string_view text) {
  constexpr std::size_t kDate = 10;
  if (text.size() < kDate || !is_one_of(text[4], "-/") || text[7] != text[4]) return std::nullopt;
  double seconds = date_seconds(text.substr(0, kDate), text[4] == '-' ? "%Y-%m-%d" : "%Y/%m/%d");
  if (text.size() > kDate) {
    const std::size_t end = std::min(text.find_first_of("Z+- ", kDate + 1), text.size());
    const std::string_view name = trim(text.substr(end));
    const auto zone =
        name.empty() || name == "Z" || name == "UTC" ? std::tm{} : parse_time(name, "%z");
    if (!zone || !is_one_of(text[kDate], "T ") || std::ranges::count(text.substr(0, end), ':') > 2)
      return std::nullopt;
    seconds = add_clock(seconds, text.substr(kDate + 1, end - kDate - 1)) -
              static_cast<double>(zone->tm_gmtoff);
  }
  return std::isnan(seconds) ? std::nullopt : std::optional(seconds);
}

std::array<double, 2> written_seconds(std::string_view written) {
  std::string text = lowercase(written);
  double clock = 0;
  const std::size_t colon = text.find(':');
  if (colon != std::string::npos) {
    const std::size_t first = text.find_last_not_of("0123456789:", colon) + 1;
    const std::size_t end = std::min(text.find_first_not_of("0123456789:.,", colon), text.size());
    clock = add_clock(0, text.substr(first, end - first));
    if (text.find("pm", end) != std::string::npos && clock < 12 * kHour) clock += 12 * kHour;
    if (text.find("am", end) != std::string::npos && clock >= 12 * kHour) clock -= 12 * kHour;
    text.replace(first, end - first, " ");
  }
  std::string date;
  for (const std::string_view word : split(text, " ,./-")) {
    if (parse_number<unsigned>(word)) date.append(word) += '/';
    if (is_letter(word[0]) && parse_time(word.substr(0, 3), "%b")) date.append(word, 0, 3) += '/';
  }
  const auto leading = parse_number<unsigned>(date.substr(0, date.find('/')));
  if (colon != std::string::npos && (date.empty() || (leading && split(date, "/").size() == 1)))
    return {24 * kHour * leading.value_or(0) + clock, NAN};
  const auto as = [&](const char* format) { return date_seconds(date, format) + clock; };
  // fmax takes the one that is a number.
  if (leading > 31U) return {std::fmax(as("%Y/%m/%d/"), as("%Y/%b/%d/")), NAN};
  if (!leading) return {as("%b/%d/%Y/"), NAN};
  return {std::fmax(as("%d/%m/%Y/"), as("%d/%b/%Y/")), as("%m/%d/%Y/")};
}

}  // namespace crtr
