#include "engine/tiles.h"

#include <array>
#include <cmath>
#include <vector>

#include "crtr/rng.h"
#include "engine/narrow_layer.h"

#if defined(__x86_64__) && defined(__linux__)
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace crtr::engine {
namespace {

#if defined(__x86_64__) && defined(__linux__)

/// In assembly, since GCC's intrinsics do not tell the compiler that they touch memory.
struct Amx {
  struct alignas(kTileBytes) Configuration {
    std::uint8_t palette = 1;
    std::array<std::uint8_t, 15> reserved{};
    std::array<std::uint16_t, 16> bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
  };
  static_assert(sizeof(Configuration) == kTileBytes);

  static void configure() {
    static constexpr Configuration kEveryTileWhole;
    asm volatile("ldtilecfg %0" : : "m"(kEveryTileWhole) : "memory");
  }
  static void release() { asm volatile("tilerelease"); }

  template <int kTile>
  static void zero() {
    asm volatile("tilezero %%tmm%c0" : : "n"(kTile));
  }
  template <int kTile>
  static void load(const void* from, std::size_t stride) {
    asm volatile("tileloadd (%0,%1,1), %%tmm%c2" : : "r"(from), "r"(stride), "n"(kTile) : "memory");
  }
  template <int kTile>
  static void store(void* to, std::size_t stride) {
    asm volatile("tilestored %%tmm%c2, (%0,%1,1)" : : "r"(to), "r"(stride), "n"(kTile) : "memory");
  }
  template <int kSum, int kLeft, int kRight>
  static void dot_int8() {
    asm volatile("tdpbusd %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(kSum), "n"(kLeft), "n"(kRight));
  }
  template <int kSum, int kLeft, int kRight>
  static void dot_bf16() {
    asm volatile("tdpbf16ps %%tmm%c2, %%tmm%c1, %%tmm%c0" : : "n"(kSum), "n"(kLeft), "n"(kRight));
  }
};

const NarrowProducts* machines_tiles() {
  constexpr unsigned kTilesInt8AndBf16 = 1U << 24 | 1U << 25 | 1U << 22;
  constexpr int kRequestPermission = 0x1023;  // Linux enables AMX's state only on request.
  constexpr int kTileData = 18;
  std::array<unsigned, 4> words{};
  auto& [eax, ebx, ecx, edx] = words;
  const bool has_tiles = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 &&
                         (edx & kTilesInt8AndBf16) == kTilesInt8AndBf16 &&
                         syscall(SYS_arch_prctl, kRequestPermission, kTileData) == 0;
  return has_tiles ? &kProductsOn<Amx> : nullptr;
}

#else

const NarrowProducts* machines_tiles() { return nullptr; }

#endif

std::vector<float> trial_product(const NarrowProducts& products, Precision precision) {
  constexpr int kSide = 3 * kTileRows;
  constexpr int kInputs = 5 * kTileRows;
  Rng rng(1);
  std::vector<float> numbers(static_cast<std::size_t>(2 * kSide) * kInputs);
  for (float& number : numbers) number = static_cast<float>(rng.uniform() - 0.5);
  const Rows<const float> in{numbers.data(), kInputs};
  Packer packer(best_kernels());
  const NarrowLayer layer(packer, products, precision, {.inputs = kInputs, .cols = kSide},
                          {in[kSide], kSide}, std::span(numbers).first(kSide));
  NarrowScratch scratch;
  std::vector<float> results(static_cast<std::size_t>(kSide) * kSide);
  layer.multiply(layer.narrow(in, kSide, scratch), kSide, {results.data(), kSide});
  return results;
}

}  // namespace

bool agree_with_vectors(const NarrowProducts& products) {
  return std::ranges::all_of(std::array{Precision::int8, Precision::bf16}, [&](Precision kind) {
    return std::ranges::equal(trial_product(products, kind),
                              trial_product(best_kernels().narrow, kind),
                              [](float own, float plain) { return std::abs(own - plain) < 1e-4F; });
  });
}

const NarrowProducts& best_narrow_products() {
  static const NarrowProducts* const kTiles = [] {
    const NarrowProducts* tiles = machines_tiles();
    return tiles != nullptr && agree_with_vectors(*tiles) ? tiles : nullptr;
  }();
  return kTiles != nullptr ? *kTiles : best_kernels().narrow;
}

}  // namespace crtr::engine
