#pragma once

#include "crtr/model.h"
#include "encoders/bags.h"

namespace crtr {

class Features;
struct Recipe;

/// The layers after the input, of which the engine and LibTorch each have their own version.
enum class Trunk : std::uint8_t { dense, conv, moves };

/// How the engine adds up a table's rows: from the last input's sum, from nothing, or only for the
/// windows whose results it has not cached.
enum class Summing : std::uint8_t { incremental, afresh, cached_windows };

/// A table starts with `count` runs of `rows` rows, and any rows left over are one more run. A bag
/// picks at most one row from each, and exactly one unless the encoder sums parts.
struct Runs {
  std::int64_t count = 0;
  std::int64_t rows = 0;
};

/// What makes one bag: all of an input's cells, or the part of them that is at `place`.
struct InputPart {
  std::span<const Cell> cells;
  Layout board;
  int place = 0;
};

/// From the cells that differ from the last input's, to the rows that a bag gains and loses.
struct BagChange {
  std::span<const Cell> before;
  std::vector<std::uint32_t> changed, added, removed;
};

/// The fan-in for a table whose rows are seldom picked, which starts them too small to be noise.
constexpr double kQuietTable = 4000;

/// All that shared code knows of an encoder. Nothing here is called more than once for each bag.
class EncoderKind {
 public:
  virtual ~EncoderKind() = default;

  virtual Trunk trunk() const { return Trunk::dense; }
  /// Whether it also reads real values, or cells that are not one-hot.
  virtual bool reads_numbers() const { return false; }
  virtual bool reads_terms() const { return false; }
  virtual bool sums_parts() const { return false; }
  virtual bool takes_any_size(const Architecture& /*network*/) const { return false; }
  /// Whether a small board should be padded to the size that it was trained on.
  virtual bool wants_padding() const { return true; }
  virtual bool can_be_symmetric() const { return false; }

  /// Sets its own fields of `network`. `features` is null for trajectories without rules.
  virtual void fit(Architecture& /*network*/, const Recipe& /*recipe*/,
                   const Features* /*features*/) const {}
  /// Throws Error if it cannot have this shape.
  virtual void check(const Architecture& /*network*/) const {}

  virtual Runs runs(const Architecture& network) const = 0;
  /// The tensor whose rows it picks. If that is an extra one of its own, the sums enter the stem.
  virtual std::string table() const { return "stem.weight"; }
  bool has_own_table() const { return table() != "stem.weight"; }
  virtual std::int64_t stem_inputs(const Architecture& network) const {
    return runs(network).count * runs(network).rows;
  }
  /// The inputs of the stem or its own table that are non-zero at once, which scales their weights.
  virtual double fan_in(const Architecture& network, std::string_view /*tensor*/) const {
    return static_cast<double>(runs(network).count);
  }

  /// In increasing order.
  virtual void find_parts(const Architecture& /*network*/, std::span<const Cell> /*cells*/,
                          std::vector<std::uint32_t>& places) const {
    places.assign(1, 0);
  }
  /// Its picks must be in increasing order.
  virtual void add_bag(const Architecture& network, const InputPart& part, Bags& bags) const = 0;
  /// Writes a bag in `parts` for each part of `count` inputs from `first` on, and one in `uses` for
  /// each input, of its parts' numbers.
  virtual void fill(const Architecture& network, const Observations& inputs, std::size_t first,
                    std::size_t count, Bags& parts, Bags& uses) const;
  /// The same for a whole training batch, where a part that recurs may be written only once.
  virtual void fill_batch(const Architecture& network, const Observations& inputs, Bags& parts,
                          Bags& uses) const {
    fill(network, inputs, 0, inputs.count() / network.planes(), parts, uses);
  }

  /// A table of its own must be summed incrementally.
  virtual Summing summing(const Architecture& /*network*/) const { return Summing::incremental; }
  /// Lists the rows that are added and removed, unless it is cheaper to start from nothing.
  virtual bool update(const Architecture& /*network*/, const InputPart& /*part*/,
                      BagChange& /*change*/) const {
    return false;
  }
  /// After that fails, the inputs for which it is not tried again.
  virtual int backoff() const { return 0; }
};

}  // namespace crtr
