#include "jobshop/shop.h"

#include "jobshop/packed_shop.h"

namespace crtr::jobshop {

Shop empty_shop(int jobs, int machines) {
  Shop shop;
  shop.job_heads = shop.job_tails = std::vector<Time>(jobs);
  shop.machine_heads = shop.machine_tails = std::vector<Time>(machines);
  return shop;
}

Problem problem_of(const Shop& shop) {
  Problem problem{.rows = shop.jobs(), .cols = shop.machines()};
  const std::size_t places = PackedShop(problem).places();
  problem.context.reserve(sizeof(Time) * places + sizeof(Operation) * shop.operations.size());
  append_items<int>(problem.context, {&shop.first_machine, 1});
  append_items<int>(problem.context, shop.firsts);
  append_items<Time>(problem.context, shop.job_tails);
  append_items<Time>(problem.context, shop.machine_tails);
  append_items<Operation>(problem.context, shop.operations);

  problem.start.reserve(sizeof(Time) * places);
  append_items<int>(problem.start, std::span(shop.firsts).last(1));
  append_items<int>(problem.start, std::span(shop.firsts).first(shop.jobs()));
  append_items<Time>(problem.start, {&shop.floor, 1});
  append_items<Time>(problem.start, shop.job_heads);
  append_items<Time>(problem.start, shop.machine_heads);
  return problem;
}

Shop shop_of(const Problem& problem) {
  const PackedShop packed(problem);
  const StateView start = problem.start;
  Shop shop = empty_shop(problem.rows, problem.cols);
  shop.floor = value_at(start, packed.makespan());
  shop.first_machine = packed.first_machine();
  shop.operations.reserve(value_at(start, PackedShop::kLeft));
  shop.firsts.reserve(problem.rows + 1);
  for (int job = 0; job < problem.rows; ++job) {
    for (int i = value_at(start, PackedShop::next_operation(job)); i < packed.end_of_job(job); ++i)
      shop.operations.push_back(packed.operation(i));
    shop.firsts.push_back(static_cast<int>(shop.operations.size()));
    shop.job_heads[job] = value_at(start, packed.job_free(job));
    shop.job_tails[job] = packed.job_tail(job);
  }
  for (int machine = 0; machine < problem.cols; ++machine) {
    shop.machine_heads[machine] = value_at(start, packed.machine_free(machine));
    shop.machine_tails[machine] = packed.machine_tail(machine);
  }
  return shop;
}

}  // namespace crtr::jobshop
