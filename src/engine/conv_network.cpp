#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/network.h"
#include "model/layer_names.h"

namespace crtr::engine {
namespace {

constexpr int kTaps = 9;
constexpr int kPlanes = 36;

/// Takes a 3-tap filter to the six points of F(4, 3).
constexpr std::array<std::array<double, 3>, 6> kFilterTransform{{
    {1. / 4, 0, 0},
    {-1. / 6, -1. / 6, -1. / 6},
    {-1. / 6, 1. / 6, -1. / 6},
    {1. / 24, 1. / 12, 1. / 6},
    {1. / 24, -1. / 12, 1. / 6},
    {0, 0, 1},
}};

/// A convolution with its batch norm folded in.
struct Filter {
  Filter(const Tensors& tensors, const std::string& name)
      : weights(tensors.at(name + ".weight").values),
        bias(tensors.at(name + ".bias").values),
        inputs(static_cast<int>(tensors.at(name + ".weight").shape[1])) {
    const auto norm = [&](const char* part, std::size_t channel) {
      return tensors.at(name + ".norm." + part).values[channel];
    };
    for (std::size_t out = 0; out < bias.size(); ++out) {
      const float gain = norm("weight", out) / std::sqrt(norm("running_var", out) + kNormEpsilon);
      bias[out] = (bias[out] - norm("running_mean", out)) * gain + norm("bias", out);
      for (int i = 0; i < inputs * kTaps; ++i) weights[out * inputs * kTaps + i] *= gain;
    }
  }

  /// Zero for the channels that padding adds.
  float at(int tap, int input, std::size_t out) const {
    return input < inputs ? weights[(out * inputs + input) * kTaps + tap] : 0;
  }

  /// A matrix for each of Winograd's planes, with a row for each input.
  std::vector<std::vector<float>> transformed() const {
    const std::size_t size = inputs * bias.size();
    std::vector taps(kTaps, std::vector<float>(size));
    for (std::size_t out = 0; out < bias.size(); ++out) {
      for (int i = 0; i < inputs * kTaps; ++i)
        taps[i % kTaps][i / kTaps * bias.size() + out] = weights[out * inputs * kTaps + i];
    }
    std::vector planes(kPlanes, std::vector<float>(size));
    for (int plane = 0; plane < kPlanes; ++plane) {
      for (int tap = 0; tap < kTaps; ++tap) {
        const auto share = static_cast<float>(kFilterTransform[plane / 6][tap / 3] *
                                              kFilterTransform[plane % 6][tap % 3]);
        for (std::size_t i = 0; i < size; ++i) planes[plane][i] += share * taps[tap][i];
      }
    }
    return planes;
  }

  std::vector<float> weights;
  std::vector<float> bias;
  int inputs;
};

/// Winograd's planes, with one to spare. Those of a tile lie together, to be read in one sweep.
template <class Value>
struct Planes {
  Planes(Buffer<Value>& memory, int tiles, int channels)
      : width(round_up(channels, 2 * kPadding)),
        tile_stride((kPlanes + 1) * width + 2 * kPadding),
        data(memory.at_least(tiles * tile_stride)) {}

  Rows<Value> of_tile(std::size_t tile) const { return {data + tile * tile_stride, width}; }
  Rows<Value> plane(int index) const { return {data + index * width, tile_stride}; }

  std::size_t width, tile_stride;
  Value* data;
};

class ConvNetwork final : public Network {
 public:
  ConvNetwork(const Model& model, Precision precision, const NarrowProducts& products)
      : shape_(model.architecture),
        padded_(round_up(shape_.width, kPadding)),
        precision_(precision) {
    const int width = shape_.width;
    const Filter stem(model.tensors, layer_name(0));
    stem_.table = packer_.table(kTaps * stem.inputs, width, [&](int row, int out) {
      return stem.at(row / stem.inputs, row % stem.inputs, out);
    });
    stem_.bias = packer_.vector(stem.bias);
    stem_.categories = shape_.input.categories;
    for (int index = 1; index <= shape_.depth; ++index) {
      layers_.push_back(pack(Filter(model.tensors, layer_name(index)), products));
    }
    const auto& head = model.tensors.at("head.weight").values;
    head_ = packer_.matrix(
        width, shape_.outputs, [&](int input, int col) { return head[col * width + input]; },
        model.tensors.at("head.bias").values);
  }

  int chunk(const Layout& layout) const override {
    constexpr int kTileChannelsInCache = 18 * 64;
    if (!is_tiled()) return 1;
    return std::max(1, kTileChannelsInCache / (Canvas(layout, padded_, true).tiles * padded_));
  }

  Rows<const float> forward(const Observations& inputs, std::size_t first, int count,
                            Scratch& scratch) const override {
    const Canvas canvas(inputs.layout, padded_, is_tiled());
    const std::size_t size = chunk(inputs.layout) * canvas.image_stride;
    float* trunk = scratch.trunk.at_least(size);
    float* branch = scratch.branch.at_least(size);
    if (scratch.cleared_for != inputs.layout) {
      std::fill_n(trunk, size, 0.F);
      std::fill_n(branch, size, 0.F);
      scratch.cleared_for = inputs.layout;
    }
    const std::size_t cells = shape_.planes() * inputs.layout.size();
    for (int image = 0; image < count; ++image) {
      const std::span board = std::span(inputs.cells).subspan((first + image) * cells, cells);
      float* out = trunk + canvas.at(image, -1, -1);
      kernels_.finish(scratch.stem.convolve(kernels_, stem_, board, canvas),
                      static_cast<int>(canvas.image_stride), Finish::relu, out);
    }
    const auto convolve =
        is_tiled() ? &ConvNetwork::convolve_winograd : &ConvNetwork::convolve_directly;
    for (std::size_t index = 0; index < layers_.size(); index += 2) {
      (this->*convolve)(layers_[index], trunk, count, canvas, scratch, Finish::relu, branch);
      (this->*convolve)(layers_[index + 1], branch, count, canvas, scratch, Finish::add, trunk);
    }
    const std::size_t outputs = head_.cols;
    const Rows<float> out{scratch.outputs.at_least(count * outputs), outputs};
    kernels_.multiply(average(trunk, count, canvas, scratch), count, head_, out);
    return out;
  }

 private:
  struct Layer {
    std::array<PackedMatrix, kPlanes> planes;
    std::array<ShortMatrix, kPlanes> short_planes;
    const float* bias = nullptr;
    std::optional<NarrowLayer> direct;
  };

  /// Winograd's transforms would magnify the rounding of bf16. They save so many products that
  /// int8 can afford 16 bits.
  bool is_tiled() const { return precision_ != Precision::bf16; }

  Layer pack(const Filter& filter, const NarrowProducts& products) {
    Layer layer;
    if (!is_tiled()) {
      std::vector<float> weights;
      for (int row = 0; row < kTaps * padded_; ++row) {
        for (int out = 0; out < shape_.width; ++out)
          weights.push_back(filter.at(row / padded_, row % padded_, out));
      }
      layer.direct = NarrowLayer(packer_, products, precision_, {3 * padded_, shape_.width, 3},
                                 {weights.data(), filter.bias.size()}, filter.bias);
      return layer;
    }
    const std::vector<std::vector<float>> planes = filter.transformed();
    for (int plane = 0; plane < kPlanes; ++plane) {
      const Rows<const float> rows{planes[plane].data(), filter.bias.size()};
      const auto weight = [&](int input, int out) { return rows[input][out]; };
      if (precision_ == Precision::int8)
        layer.short_planes[plane] = packer_.short_matrix(shape_.width, shape_.width, rows);
      else
        layer.planes[plane] = packer_.matrix(shape_.width, shape_.width, weight);
    }
    layer.bias = packer_.vector(filter.bias);
    return layer;
  }

  void convolve_winograd(const Layer& layer, float* in, int count, const Canvas& canvas,
                         Scratch& scratch, Finish finish, float* out) const {
    const Planes products(scratch.product, count * canvas.tiles, padded_);
    const std::span scales(scratch.features.at_least(count), count);
    if (precision_ == Precision::int8) {
      multiply_shorts(layer, in, canvas, scratch, scales, products);
    } else {
      std::ranges::fill(scales, 1.F);
      multiply_floats(layer, in, count, canvas, products);
    }
    canvas.for_each(count, kTile, [&](int image, int row, int col, std::size_t tile) {
      kernels_.from_winograd(products.of_tile(tile), scales[image], layer.bias, finish,
                             std::min(kTile, canvas.rows - row), std::min(kTile, canvas.cols - col),
                             {out + canvas.at(image, row, col), canvas.row_stride, padded_});
    });
  }

  /// Each product overwrites the plane before it, which halves the memory that must stay in cache.
  void multiply_floats(const Layer& layer, float* in, int count, const Canvas& canvas,
                       const Planes<float>& planes) const {
    canvas.for_each(count, kTile, [&](int image, int row, int col, std::size_t tile) {
      kernels_.to_winograd({in + canvas.at(image, row - 1, col - 1), canvas.row_stride, padded_},
                           planes.of_tile(tile).from(1));
    });
    for (int plane = 0; plane < kPlanes; ++plane) {
      kernels_.multiply(planes.plane(plane + 1), count * canvas.tiles, layer.planes[plane],
                        planes.plane(plane));
    }
  }

  /// Rounds each image by itself, and gives the scale of its products.
  void multiply_shorts(const Layer& layer, const float* in, const Canvas& canvas, Scratch& scratch,
                       std::span<float> scales, const Planes<float>& products) const {
    const int count = static_cast<int>(scales.size());
    const Planes planes(scratch.planes, count * canvas.tiles, padded_);
    std::int16_t* levels = scratch.levels.at_least(canvas.image_stride + kPadding);
    canvas.for_each(count, kTile, [&](int image, int row, int col, std::size_t tile) {
      if (row == 0 && col == 0)
        scales[image] =
            kernels_.to_levels(in + canvas.at(image, -1, -1), canvas.image_stride, levels);
      kernels_.to_short_winograd(
          {levels + canvas.at(0, row - 1, col - 1), canvas.row_stride, padded_},
          planes.of_tile(tile));
    });
    for (int plane = 0; plane < kPlanes; ++plane) {
      kernels_.multiply_shorts(planes.plane(plane), count * canvas.tiles, layer.short_planes[plane],
                               products.plane(plane));
    }
  }

  /// One product over all pixels in reading order, which wastes those of the border between lines.
  void convolve_directly(const Layer& layer, float* in, int count, const Canvas& canvas,
                         Scratch& scratch, Finish finish, float* out) const {
    const std::size_t width = padded_;
    const int places = canvas.rows * (canvas.cols + 1) - 1;
    float* product = scratch.product.at_least((places + NarrowProducts::kRowSlack) * width);
    const NarrowLayer& filter = layer.direct.value();
    for (int image = 0; image < count; ++image) {
      const NarrowRows pixels =
          filter.narrow_image({in + canvas.at(image, -1, -1), canvas.row_stride, padded_},
                              static_cast<int>(canvas.image_stride / width), scratch.narrow);
      filter.multiply(pixels, places, {product, width});
      for (int row = 0; row < canvas.rows; ++row) {
        kernels_.finish(product + row * canvas.row_stride, canvas.cols * padded_, finish,
                        out + canvas.at(image, row, 0));
      }
    }
  }

  Rows<const float> average(const float* images, int count, const Canvas& canvas,
                            Scratch& scratch) const {
    const std::size_t width = padded_;
    const Rows<float> means{scratch.features.at_least(count * width), width};
    std::fill_n(means.data, count * width, 0.F);
    // Whole lines first, and then their pixels.
    const std::size_t line = canvas.cols * width;
    float* sums = scratch.product.at_least(line);
    for (int image = 0; image < count; ++image) {
      std::fill_n(sums, line, 0.F);
      for (int row = 0; row < canvas.rows; ++row)
        kernels_.finish(images + canvas.at(image, row, 0), canvas.cols * padded_, Finish::add,
                        sums);
      for (std::size_t at = 0; at < line; at += width)
        kernels_.finish(sums + at, padded_, Finish::add, means[image]);
    }
    const auto pixels = static_cast<float>(canvas.rows * canvas.cols);
    for (float& mean : std::span(means.data, count * width)) mean /= pixels;
    return means;
  }

  const Kernels& kernels_ = best_kernels();
  Packer packer_{kernels_};
  Architecture shape_;
  int padded_;
  Precision precision_;
  RunningStem::Weights stem_;
  std::vector<Layer> layers_;
  PackedMatrix head_;
};

}  // namespace

std::shared_ptr<const Network> make_conv_network(const Model& model, Precision precision,
                                                 const NarrowProducts& products) {
  return std::make_shared<ConvNetwork>(model, precision, products);
}

}  // namespace crtr::engine
