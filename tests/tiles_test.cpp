#include "engine/tiles.h"

#include <array>
#include <bit>
#include <cstring>

#include "engine/network.h"
#include "networks.h"

namespace crtr::engine {
namespace {

/// AMX's instructions, as Intel's manual defines them.
struct Emulation {
  using Tile = std::array<std::array<std::uint8_t, kTileBytes>, kTileRows>;
  static inline std::array<Tile, 8> tiles;
  static inline bool configured = false;

  static void configure() {
    configured = true;
    // A tile that is used before it is set would then spoil the result.
    std::memset(&tiles, 0x7f, sizeof tiles);
  }
  static void release() { configured = false; }

  template <int kTile>
  static void zero() {
    tiles[kTile] = {};
  }
  template <int kTile>
  static void load(const void* from, std::size_t stride) {
    for (int row = 0; row < kTileRows; ++row)
      std::memcpy(&tiles[kTile][row], static_cast<const char*>(from) + row * stride, kTileBytes);
  }
  template <int kTile>
  static void store(void* to, std::size_t stride) {
    EXPECT_TRUE(configured);
    for (int row = 0; row < kTileRows; ++row)
      std::memcpy(static_cast<char*>(to) + row * stride, &tiles[kTile][row], kTileBytes);
  }

  template <class Sum, class Left, class Right>
  static void dot(Tile& sums, const Tile& left, const Tile& right, Sum (*product)(Left, Right)) {
    constexpr int kGroup = 4 / sizeof(Left);
    using Sums = Sum[kTileRows][kTileCols];               // NOLINT(modernize-avoid-c-arrays)
    Left lefts[kTileRows][kTileBytes / sizeof(Left)];     // NOLINT(modernize-avoid-c-arrays)
    Right rights[kTileRows][kTileBytes / sizeof(Right)];  // NOLINT(modernize-avoid-c-arrays)
    Sums own;
    std::memcpy(own, &sums, sizeof own);
    std::memcpy(lefts, &left, sizeof lefts);
    std::memcpy(rights, &right, sizeof rights);
    for (int m = 0; m < kTileRows; ++m) {
      for (int k = 0; k < kTileRows; ++k) {
        for (int i = 0; i < kTileCols * kGroup; ++i)
          own[m][i / kGroup] += product(lefts[m][k * kGroup + i % kGroup], rights[k][i]);
      }
    }
    std::memcpy(&sums, own, sizeof own);
  }
  template <int kSum, int kLeft, int kRight>
  static void dot_int8() {
    dot(
        tiles[kSum], tiles[kLeft], tiles[kRight],
        +[](std::uint8_t a, std::int8_t b) { return a * b; });
  }
  template <int kSum, int kLeft, int kRight>
  static void dot_bf16() {
    dot(
        tiles[kSum], tiles[kLeft], tiles[kRight], +[](std::uint16_t a, std::uint16_t b) {
          return std::bit_cast<float>(std::uint32_t{a} << 16) *
                 std::bit_cast<float>(std::uint32_t{b} << 16);
        });
  }
};

std::vector<float> outputs_on(const NarrowProducts& products, const Model& model,
                              Precision precision, std::size_t count) {
  const Architecture& shape = model.architecture;
  const auto network = (is_convolutional(shape) ? make_conv_network : make_dense_network)(
      model, precision, products);
  const Observations inputs = random_inputs(shape.input, count * shape.planes());
  const std::size_t chunk = network->chunk(shape.input);
  Scratch scratch;
  std::vector<float> all;
  for (std::size_t first = 0; first < count; first += chunk) {
    const int rows = static_cast<int>(std::min(chunk, count - first));
    const auto out = network->forward(inputs, first, rows, scratch);
    for (int row = 0; row < rows; ++row) all.insert(all.end(), out[row], out[row] + shape.outputs);
  }
  return all;
}

TEST(Tiles, RunEveryKindOfNetworkAsTheVectorsDo) {
  for (Architecture architecture : every_kind_of_network()) {
    // The emulation is slow.
    architecture.width = std::min(architecture.width, 144);
    architecture.depth = std::min(architecture.depth, 2 + architecture.windows.pooled_depth);
    const Model model = perturbed_model(architecture);
    const std::size_t count = architecture.encoder == Encoder::conv ? 2 : 37;
    for (const Precision precision : {Precision::int8, Precision::bf16}) {
      const std::vector<float> plain = outputs_on(best_kernels().narrow, model, precision, count);
      // bf16's sums go in another order, after which a value may be rounded the other way.
      EXPECT_LE(relative_error(outputs_on(kProductsOn<Emulation>, model, precision, count), plain),
                precision == Precision::int8 ? 0 : 0.005)
          << name_of(architecture.encoder) << " " << architecture.width;
    }
  }
}

struct SwappedOperands : Emulation {
  template <int kSum, int kLeft, int kRight>
  static void dot_int8() {
    Emulation::dot_int8<kSum, kRight, kLeft>();
  }
};

struct OneTileLost : Emulation {
  template <int kSum, int kLeft, int kRight>
  static void dot_bf16() {
    if (kSum != 3) Emulation::dot_bf16<kSum, kLeft, kRight>();
  }
};

TEST(Tiles, AreUsedOnlyIfTheyPassTheirCheck) {
  EXPECT_TRUE(agree_with_vectors(kProductsOn<Emulation>));
  EXPECT_FALSE(agree_with_vectors(kProductsOn<SwappedOperands>));
  EXPECT_FALSE(agree_with_vectors(kProductsOn<OneTileLost>));
}

}  // namespace
}  // namespace crtr::engine
