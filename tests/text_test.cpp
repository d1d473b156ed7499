#include "crtr/text.h"

#include "helpers.h"
#include "text/csv.h"
#include "text/dates.h"

namespace crtr {
namespace {

using namespace std::string_literals;
using Strings = std::vector<std::string>;

Strings lines_of(const std::string& bytes) { return Text::decode("file", bytes).lines; }

TEST(Text, DecodesWhatEditorsSave) {
  for (const std::string& bytes :
       {"é 1\nb"s, "\xef\xbb\xbfé 1\r\nb\r\n"s, "\xe9\xa0\x31\rb"s, "é\u00a01\r\r\nb"s,
        "\xe9 1\r\nb\x1a"s, "é\u20091\n\u200bb"s, "\xff\xfe\xe9\0 \0\x31\0\n\0b\0"s,
        "\xfe\xff\0\xe9\0 \0\x31\0\n\0b"s,
        "\xff\xfe\0\0\xe9\0\0\0 \0\0\0\x31\0\0\0\n\0\0\0b\0\0\0"s}) {
    EXPECT_EQ(lines_of(bytes), (Strings{"é 1", "b"}));
  }
}

TEST(Text, NeedsOnlyAFewBytes) {
  EXPECT_EQ(lines_of(""), Strings{});
  EXPECT_EQ(lines_of("R\x92"), Strings{"R’"});
  EXPECT_EQ(lines_of("R\x92 U\x92"), Strings{"R’ U’"});
  EXPECT_EQ(lines_of("; Caf\xe9"), Strings{"; Café"});
  EXPECT_EQ(lines_of("\xff\xfeR\0"s), Strings{"R"});
}

TEST(Text, LeavesUtf8AsItIs) {
  for (const char* line : {"R", "RU", "@@@@ KK ]]", "+/v8 a", "R’ U’", "; Café", "é", "倉庫番",
                           "😀", "é\x01", "\u0085"})
    EXPECT_EQ(lines_of(line), Strings{line});
}

TEST(Text, FindsTheEncodingHoweverLateItShows) {
  constexpr std::size_t kPieces = 1 << 21;
  // Each cut of a character between two pieces.
  for (std::size_t ascii = kPieces - 4; ascii <= kPieces; ++ascii) {
    const std::string before = std::string(ascii - 1, 'R') + '\n';
    EXPECT_EQ(lines_of(before + "U’ é").back(), "U’ é") << ascii;
    EXPECT_EQ(lines_of(before + "U\x92 \xe9").back(), "U’ é") << ascii;
  }
}

TEST(Text, KeepsCharactersWholeInLongText) {
  std::string line = "a";
  std::string wide = "\xff\xfe\x61\0"s;
  for (int i = 0; i < 30'000; ++i) {
    line += "😀’";
    wide += "\x3d\xd8\0\xde\x19\x20"s;
  }
  EXPECT_TRUE(lines_of(line) == Strings{line});
  EXPECT_TRUE(lines_of(wide) == Strings{line});
}

TEST(Text, TakesFilesJoinedFromTwoEncodings) {
  EXPECT_EQ(lines_of("é\n\xe9\né"), (Strings{"é", "é", "é"}));
}

TEST(Csv, CountsAQuoteOnlyAtTheStartOfAField) {
  EXPECT_EQ(split_fields(R"(5" disk, "a,""b""",c)", ','), (Strings{"5\" disk", "a,\"b\"", "c"}));
}

TEST(Dates, AreSecondsFrom1970) {
  constexpr double kMarch25 = 1711324800;
  EXPECT_EQ(iso_seconds("2024-03-25T01:00:00.25+01:00"), kMarch25 + 0.25);
  EXPECT_EQ(iso_seconds("2024-02-30"), std::nullopt);
  for (const char* text : {"25-Mar-24", "Monday, March 25, 2024", "25.3.2024 12:00 AM"})
    EXPECT_EQ(written_seconds(text)[0], kMarch25) << text;
  EXPECT_EQ(written_seconds("3/25/24")[1], kMarch25);
}

TEST(Text, SaysWhatUtf16Lacks) {
  EXPECT_TRUE(mentions(error_of([] { lines_of("R\0 \0U\0"s); }), "byte-order mark"));
}

}  // namespace
}  // namespace crtr
