#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "crtr/estimator.h"
#include "helpers.h"
#include "io/bytes.h"
#include "text/input_file.h"

namespace crtr {
namespace {

TEST(ModelFile, ReadsBackAndNoticesDamage) {
  const std::filesystem::path path = testing::TempDir() + "crtr-model-" + std::to_string(getpid());
  const Model model = perturbed_model({.input = {1, 3, 2}, .width = 4, .depth = 0, .outputs = 2});
  save_model(model, path);
  EXPECT_EQ(load_model(path).tensors, model.tensors);
  const std::string bytes = read_bytes(path, SIZE_MAX);
  const auto outcome = [&](const std::string& content) {
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << content;
    return error_of([&] { load_model(path); });
  };
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_TRUE(mentions(outcome(bytes.substr(0, size)), path.string())) << size;
    std::string flipped = bytes;
    flipped[size] = static_cast<char>(~flipped[size]);
    ASSERT_TRUE(mentions(outcome(flipped), path.string())) << size;
  }
  Rng rng(0);
  for (int flip = 0; flip < 1000; ++flip) {
    std::string flipped = bytes;
    const std::size_t at = rng.below(bytes.size());
    flipped[at] = static_cast<char>(flipped[at] ^ rng.between(1, 255));
    ASSERT_TRUE(mentions(outcome(flipped), path.string())) << at;
  }
  // The header's padding is outside the checksum, and JSON would pass over several other bytes.
  const std::size_t padding = 7 + number_at<std::uint64_t>(bytes, 0);
  ASSERT_EQ(bytes[padding], ' ');
  for (const char other : {'\0', '\t', '\n', '\r'}) {
    EXPECT_TRUE(mentions(outcome(std::string(bytes).replace(padding, 1, 1, other)), "damaged"));
  }
  EXPECT_TRUE(mentions(outcome(bytes + ' '), "damaged"));
  std::filesystem::remove(path);
}

TEST(PublishedWeights, GiveTheOutputsThatPyTorchGave) {
  const char* given = std::getenv("CRTR_DATA");
  const auto data =
      std::filesystem::path(given != nullptr ? given : CRTR_SOURCE "/../shared/data") / "sokoban";
  if (!std::filesystem::exists(data)) GTEST_SKIP() << data << " is absent";
  const auto expected =
      nlohmann::json::parse(read_bytes(data / "published-weights/expected.json", SIZE_MAX));
  const auto domain = make_domain("sokoban");
  const auto levels = domain->parse(Text::read(data / "boxoban-unfiltered-test.txt"));
  const auto expect_close = [](std::span<const float> found, const std::vector<float>& wanted) {
    const float size = std::max(std::ranges::max(wanted), -std::ranges::min(wanted));
    ASSERT_EQ(found.size(), wanted.size());
    for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], wanted[i], 1e-4 * size);
  };

  for (const std::string name : {"crtr", "crl", "supervised"}) {
    Model model = import_model(data / "published-weights" / (name + ".safetensors"), {12, 12, 7},
                               Distance::squared_l2);
    model.domain = "sokoban";
    Estimator estimator(model);
    const auto heuristic = model_heuristic(*domain, model, Precision::fp32)();
    for (std::size_t i = 0; i < 8; ++i) {
      Observations pair{{12, 12, 7}, expected["states"][i].get<std::vector<Cell>>()};
      for (const auto& cell : expected["goals"][i]) pair.cells.push_back(cell.get<Cell>());
      const auto outputs = estimator.embed(pair);
      if (name == "supervised") {
        expect_close(outputs, expected[name]["logits"][i].get<std::vector<float>>());
      } else {
        expect_close(outputs.first(64),
                     expected[name]["state_embeddings"][i].get<std::vector<float>>());
        expect_close(outputs.last(64),
                     expected[name]["goal_embeddings"][i].get<std::vector<float>>());
      }
      if (name == "crl") continue;  // Its distances are all rounding error.
      // From the 10x10 level itself, so this covers the notation and the ring of wall too.
      const Goal goal = heuristic->take_goal(levels[i].problem);
      std::array<float, 1> distance{};
      heuristic->score(
          std::array{Query{&levels[i].problem, &goal, levels[i].problem.start, distance}});
      expect_close(distance, {expected[name]["distance"][i].get<float>()});
    }
  }
}

TEST(ModelFile, StoresRoundedWeightsInHalfTheSpace) {
  const std::filesystem::path path = testing::TempDir() + "crtr-half-" + std::to_string(getpid());
  Model model = perturbed_model({.input = {4, 4, 16}});
  save_model(model, path);
  const auto whole = static_cast<double>(std::filesystem::file_size(path));
  model.tensors.at("head.bias").values[0] = 1.0004F;  // Between 1 and the next fp16, 1 + 2^-10.
  round_to_half(model.tensors);
  save_model(model, path);
  EXPECT_NEAR(static_cast<double>(std::filesystem::file_size(path)) / whole, 0.5, 0.01);
  EXPECT_EQ(load_model(path).tensors, model.tensors);
  EXPECT_EQ(model.tensors.at("head.bias").values[0], 1);
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace crtr
