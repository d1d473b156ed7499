#include "data/decide/rows.h"

#include "core/watch.h"
#include "io/bytes.h"

namespace crtr::data {
namespace {

bool is_in_order(const Cut& cut) {
  std::size_t next = 0;
  for (const Track& track : cut.episodes) {
    for (const auto& [first, count] : track.stretches) {
      if (first < std::exchange(next, first + count)) return false;
    }
  }
  return true;
}

}  // namespace

RowReader::RowReader(const Extraction& extraction) : total_(extraction.cut.rows) {
  constexpr std::size_t kValuesAtOnce = 1 << 16;
  for (const Member* member : extraction.members)
    width_ += members_
                  .emplace_back(member->numbers(),
                                static_cast<std::size_t>(member->count(extraction.cut.leading)))
                  .second;
  at_once_ = std::max<std::size_t>(1, kValuesAtOnce / width_);
  if (is_in_order(extraction.cut)) return;
  spool_.emplace(16 * limits::kMegabyte);
  while (next_ < total_) {
    next_rows(std::min(at_once_, total_ - next_));
    spool_->append(bytes_of<double>(rows_));
  }
}

void RowReader::next_rows(std::size_t count) {
  rows_.resize(count * width_);
  next_ += count;
  check_stop();
  if (members_.size() == 1) return members_[0].first(rows_);
  std::size_t first = 0;
  for (const auto& [read, width] : members_) {
    own_.resize(count * width);
    read(own_);
    for (std::size_t row = 0; row < count; ++row)
      std::copy_n(&own_[row * width], width, &rows_[row * width_ + first]);
    first += width;
  }
}

void RowReader::skip_to(std::size_t row) {
  while (next_ < row) next_rows(std::min(at_once_, row - next_));
}

void RowReader::read(const Track::Stretch& stretch, const Visit& visit) {
  skip_to(stretch.first);
  for (std::size_t done = 0; done < stretch.count; done += at_once_) {
    const std::size_t count = std::min(at_once_, stretch.count - done);
    if (spool_) {
      rows_.resize(count * width_);
      spool_->read((stretch.first + done) * width_ * sizeof(double),
                   std::as_writable_bytes(std::span(rows_)));
      check_stop();
    } else {
      next_rows(count);
    }
    visit(stretch.first + done, rows_);
  }
}

void RowReader::finish() { skip_to(total_); }

}  // namespace crtr::data
