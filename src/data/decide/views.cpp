#include "data/decide/views.h"

#include "core/watch.h"

namespace crtr::data {

Member picked(const Member& member, std::vector<std::size_t> places) {
  Member view{.name = member.name, .shape = member.shape};
  view.shape.back() = places.size();
  for (const std::size_t place : places)
    view.value_names.push_back(place < member.value_names.size() ? member.value_names[place] : "");
  view.numbers = [open = member.numbers, places = std::move(places), width = member.shape.back()] {
    return in_blocks([places, read = open(),
                      all = std::vector<double>(width)](std::vector<double>& row) mutable {
      read(all);
      for (const std::size_t place : places) row.push_back(place < all.size() ? all[place] : 0);
    });
  };
  return view;
}

Member stacked(std::vector<Member> columns, std::string name) {
  Member view{.name = std::move(name), .shape = {columns[0].shape[0], columns.size()}};
  for (const Member& column : columns) view.value_names.push_back(column.name);
  view.numbers = [columns = std::move(columns)] {
    std::vector<ReadNumbers> readers;
    readers.reserve(columns.size());
    for (const Member& column : columns) readers.push_back(column.numbers());
    return in_blocks([readers = std::move(readers)](std::vector<double>& row) {
      for (const ReadNumbers& read : readers) read({&row.emplace_back(), 1});
    });
  };
  return view;
}

Member gathered(const Member& column, std::vector<std::size_t> rows) {
  Member view = column;
  view.shape[0] = rows.size();
  if (column.texts) {
    view.texts = [column, rows] {
      std::vector<std::string> all;
      for (const ReadText next = column.texts(); all.size() < column.shape[0];
           all.push_back(next()))
        check_stop_at(all.size());
      return [all = std::move(all), rows, next = std::size_t{0}]() mutable {
        return all[rows.at(next++)];
      };
    };
  }
  if (!column.is_numeric()) return view;
  view.numbers = [column, rows = std::move(rows)] {
    return in_blocks([column, rows](std::vector<double>& block) {
      const std::vector<double> all = column.load();
      const auto width = static_cast<std::size_t>(column.count(1));
      for (const std::size_t row : rows) {
        const auto own = std::span(all).subspan(row * width, width);
        block.insert(block.end(), own.begin(), own.end());
      }
    });
  };
  return view;
}

Member transposed(const Member& array) {
  Member view{.name = array.name, .shape = {array.shape[0], array.shape[2], array.shape[1]}};
  view.numbers = [array] {
    return in_blocks([read = array.numbers(), values = array.shape[1],
                      steps = array.shape[2]](std::vector<double>& block) {
      std::vector<double> own(values * steps);
      read(own);
      for (std::size_t i = 0; i < own.size(); ++i)
        block.push_back(own[i % values * steps + i / values]);
    });
  };
  return view;
}

}  // namespace crtr::data
