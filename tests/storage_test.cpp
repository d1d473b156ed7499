#include <unistd.h>

#include <numeric>

#include "core/watch.h"
#include "crtr/data.h"
#include "crtr/evaluate.h"
#include "data/formats/zip_file.h"
#include "data/spool.h"
#include "helpers.h"
#include "io/atomic_file.h"
#include "io/checksum.h"
#include "solve/held_out.h"

namespace crtr {
namespace {

TEST(Spool, ReadsBackWhereverTheBytesAreKept) {
  for (const std::size_t in_memory : {std::size_t{0}, std::size_t{100'000}, Spool::kInMemory}) {
    Spool spool(in_memory);
    std::string all;
    Rng rng(in_memory);
    while (all.size() < 3'000'000) {
      const std::string piece(rng.below(50'000), static_cast<char>(rng.next()));
      spool.append(piece);
      all += piece;
      const std::size_t offset = rng.below(all.size() + 1);
      std::string back(rng.below(all.size() - offset + 1), '\0');
      spool.read(offset, std::as_writable_bytes(std::span(back)));
      ASSERT_TRUE(back == all.substr(offset, back.size())) << in_memory << " " << offset;
    }
    EXPECT_EQ(spool.size(), all.size());
  }
}

TEST(Crc, MatchesThePublishedCheckValues) {
  EXPECT_EQ(crc32c("123456789"), 0xe3069283);
  std::string rising(32, '\0');  // From RFC 3720, B.4.
  std::iota(rising.begin(), rising.end(), 0);
  EXPECT_EQ(crc32c(rising), 0x46dd794e);
  EXPECT_EQ(crc32c(rising.substr(11), crc32c(rising.substr(0, 11))), 0x46dd794e);
  // Long input may take an instruction that short input does not.
  std::string repeated;
  std::uint32_t in_pieces = 0;
  for (int piece = 0; piece < 9; ++piece) {
    repeated += rising.substr(piece);
    in_pieces = crc32c(rising.substr(piece), in_pieces);
  }
  EXPECT_EQ(crc32c(repeated), in_pieces);
}

TEST(Dataset, SelectsEpisodes) {
  const Dataset data(Trajectories{{{.cols = 2}, {}, {1, 2, 3, 4, 5, 6}}, {0, 1, 3}, {"x", "y"}});
  const std::array<std::size_t, 2> backwards{1, 0};
  const Trajectories chosen = data.select(backwards).load();
  EXPECT_EQ(chosen.steps.values, (std::vector<float>{3, 4, 5, 6, 1, 2}));
  EXPECT_EQ(chosen.starts, (std::vector<std::size_t>{0, 2, 3}));

  const Model forged{.data_checksum = checksum(data), .held_out = {2}};
  EXPECT_TRUE(mentions(error_of([&] { recognise(forged, data); }), "no episode 2"));
}

struct DataFile : testing::Test {
  void TearDown() override { std::filesystem::remove(path); }
  std::string path = testing::TempDir() + "crtr-data-" + std::to_string(getpid());
};

TEST_F(DataFile, KeepsAFirstRowWithALineBreakInQuotes) {
  for (const char* text :
       {"1.5,\"a\nb\",7.5\n4.5,c,2.5\n", "1.5,7.5,\"a\n\nb\"\n4.5,2.5,c\n",
        "\"x\n(m)\",y\n1.5,7.5\n4.5,2.5\n", "\"A title\n\"x\",\"y\"\n1.5,7.5\n4.5,2.5\n"}) {
    write_atomically(path, text);
    EXPECT_EQ(open_data({{path}, {.episode_columns = {"none"}}}).load().steps.values,
              (std::vector<float>{1.5, 7.5, 4.5, 2.5}))
        << text;
  }
}

TEST_F(DataFile, ZipsEntriesFromMemoryAndFromDisk) {
  for (const std::size_t most_in_memory : {100, 4}) {
    Spool body(most_in_memory);
    for (const char* piece : {"one ", "two ", "three"}) body.append(piece);
    data::write_zip(path, {{"entry", "head ", &body}});
    std::string read(99, ' ');
    read.resize(data::ZipReader(path).open("entry").read(read));
    EXPECT_EQ(read, "head one two three");
  }
}

TEST_F(DataFile, CanBeStoppedBeforeItsLastRow) {
  std::string text = "episode,x\n";
  for (int row = 0; row < 1000; ++row) text += "0,1\n";
  write_atomically(path, text + "a row of one field\n");
  const auto read = [&] { open_data({.paths = {path}}); };
  EXPECT_TRUE(mentions(error_of(read), ":1002:"));
  EXPECT_FALSE(run_until([asked = 0]() mutable { return ++asked > 10; }, read, 0));
}

}  // namespace
}  // namespace crtr
