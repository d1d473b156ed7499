#include "callbacks.h"

#include <cmath>

namespace crtr::python {
namespace {

nb::object own_method(nb::handle adapter, const char* name) {
  return adapter.attr("own").attr("get")(name);
}

/// NaN for what is not plainly a number.
double plain_number(nb::handle result) {
  if (PySequence_Check(result.ptr()) != 0) return std::nan("");
  const double number = PyFloat_AsDouble(result.ptr());
  if (number != -1 || PyErr_Occurred() == nullptr) return number;
  PyErr_Clear();
  return std::nan("");
}

}  // namespace

Callbacks::Callbacks(nb::handle adapter)
    : adapter_(adapter),
      is_goal_(own_method(adapter, "is_goal")),
      apply_(own_method(adapter, "apply")),
      expand_(own_method(adapter, "expand")),
      move_cost_(own_method(adapter, "move_cost")),
      bound_(own_method(adapter, "bound")),
      features_(own_method(adapter, "features")),
      plain_heuristic_(own_method(adapter, "plain_heuristic")),
      named_moves_(static_cast<int>(nb::len(nb::object(adapter.attr("move_names"))))),
      numbers_anew_(named_moves_ == 0 && nb::cast<bool>(adapter.attr("reads_cells"))),
      frombuffer_(nb::module_::import_("numpy").attr("frombuffer")),
      dtype_(adapter.attr("dtype")),
      type_(nb::cast<std::string>(dtype_.attr("kind"))[0],
            nb::cast<std::size_t>(dtype_.attr("itemsize"))) {}

nb::object Callbacks::context_of(const Problem& problem) const {
  if (context_object_.is_valid() && context_ == problem.context) return context_object_;
  nb::object found = adapter_.attr("context")(to_bytes(problem.context));
  context_ = problem.context;
  // The last one goes only afterwards, since another thread may run while it is destroyed.
  const nb::object last = std::exchange(context_object_, found);
  return found;
}

nb::object Callbacks::array_of(StateView state) const {
  return frombuffer_(to_bytes(state), dtype_);
}

bool Callbacks::apply(const Arguments& at, nb::handle move, std::span<std::uint8_t> child) const {
  const nb::object result = apply_(at.context, at.state, move);
  if (!result.is_none()) copy_state(result, child, "apply");
  return !result.is_none();
}

void Callbacks::list(const Arguments& at, std::size_t state_size, LabelledListing& out) const {
  out.entries.clear();
  out.labels.clear();
  out.state_size = state_size;
  if (expand_.is_none()) {
    for (int move = 0; move < named_moves_; ++move) {
      const std::size_t place = out.entries.size();
      out.children.resize((place + 1) * state_size);
      nb::object label = nb::int_(move);
      if (!apply(at, label, std::span(out.children).last(state_size))) continue;
      out.entries.push_back({static_cast<Move>(move), place});
      out.labels.push_back(std::move(label));
    }
    return;
  }
  nb::object pairs = expand_(at.context, at.state);
  if (!PyList_Check(pairs.ptr()) && PyIter_Check(pairs.ptr()) == 0)
    pairs = adapter_.attr("pairs")(pairs);
  for (const nb::handle pair : pairs) add_listed(pair, out);
  out.settle([&](std::size_t first, std::size_t second) {
    adapter_.attr("check_distinct")(out.labels[first], out.labels[second]);
  });
  if (numbers_anew_) out.close_gaps();
}

/// The child is copied at once, since a generator may go on to change it.
void Callbacks::add_listed(nb::handle pair, LabelledListing& out) const {
  const bool is_plain = PyTuple_Check(pair.ptr()) && PyTuple_Size(pair.ptr()) == 2;
  const nb::object both = is_plain ? nb::borrow(pair) : adapter_.attr("pair")(pair);
  nb::object label = nb::borrow(PyTuple_GetItem(both.ptr(), 0));
  const std::size_t place = out.entries.size();
  if (place == kMostMoves) fail("a state may have at most 65,536 legal moves");
  if (named_moves_ > 0) {
    int index = -1;
    if (PyIndex_Check(label.ptr()) == 0 || !nb::try_cast(label, index) || index < 0 ||
        index >= named_moves_) {
      fail("expand must return moves from 0 to {}, not {}; for any others, leave out `moves`",
           named_moves_ - 1, nb::repr(label).c_str());
    }
    label = nb::int_(index);
  }
  out.children.resize((place + 1) * out.state_size);
  copy_state(PyTuple_GetItem(both.ptr(), 1), std::span(out.children).last(out.state_size),
             "expand");
  out.entries.push_back({number_of(label, place), place});
  out.labels.push_back(std::move(label));
}

void Callbacks::copy_state(nb::handle result, std::span<std::uint8_t> child,
                           const char* method) const {
  if (type_.read(result, child)) return;
  copy_exactly(adapter_.attr("child")(result, child.size() / type_.size(), method), child, method);
}

bool Callbacks::is_goal(const Arguments& at) const {
  const int answer = PyObject_IsTrue(is_goal_(at.context, at.state).ptr());
  if (answer < 0) throw nb::python_error();
  return answer != 0;
}

Cost Callbacks::move_cost(const Arguments& at, nb::handle move) const {
  if (!has_move_costs()) return 1;
  const nb::object result = move_cost_(at.context, at.state, move);
  const Cost cost = plain_number(result);
  return cost >= 0 && std::isfinite(cost) ? cost : nb::cast<Cost>(adapter_.attr("cost")(result));
}

Cost Callbacks::estimate_by(const nb::object& method, const char* name, const Arguments& at) const {
  if (method.is_none()) return 0;
  const nb::object result = method(at.context, at.state);
  const Cost estimate = plain_number(result);
  return std::isnan(estimate) ? nb::cast<Cost>(adapter_.attr("estimate")(result, name)) : estimate;
}

Cost Callbacks::bound(const Arguments& at) const {
  return std::max<Cost>(estimate_by(bound_, "bound", at), 0);
}

Cost Callbacks::plain_heuristic(const Arguments& at) const {
  return estimate_by(plain_heuristic_, "plain_heuristic", at);
}

void Callbacks::features(const Arguments& at, nb::handle move, std::span<float> row) const {
  const nb::object result = features_(at.context, at.state, move);
  if (!read_row(result, row))
    copy_exactly(adapter_.attr("row")(result, row.size()), row, "features");
}

}  // namespace crtr::python
