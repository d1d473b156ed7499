"""The usual models of a job shop and of a tour for CP-SAT, OR-Tools' routing and didppy's CABS.

Each gives a plan in crtr's notation, or None. Its time starts once the model is built.
"""

from functools import reduce
from typing import Any

import didppy as dp
from optimising_instances import Shop, Tour
from ortools.constraint_solver import pywrapcp, routing_enums_pb2
from ortools.sat.python import cp_model

Plan = list[int] | None


def run_cp_sat(model: Any, seconds: float) -> Any:
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = seconds
    return solver if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE) else None


def shop_by_cp_sat(shop: Shop, seconds: float) -> Plan:
    model = cp_model.CpModel()
    horizon = sum(duration for job in shop.jobs for _, duration in job)
    makespan = model.new_int_var(0, horizon, "")
    on_machine: list[list[Any]] = [[] for _ in range(shop.machines)]
    operations = []
    for number, job in enumerate(shop.jobs):
        end: Any = 0
        for machine, duration in job:
            start = model.new_int_var(0, horizon, "")
            model.add(start >= end)
            end = start + duration
            on_machine[machine].append(model.new_fixed_size_interval_var(start, duration, ""))
            operations.append((start, duration, number))
        model.add(makespan >= end)
    for intervals in on_machine:
        model.add_no_overlap(intervals)
    model.minimize(makespan)
    if (solver := run_cp_sat(model, seconds)) is None:
        return None
    timed = sorted((solver.value(start), duration, job) for start, duration, job in operations)
    return [job for _, _, job in timed]


def tour_by_cp_sat(tour: Tour, seconds: float) -> Plan:
    model = cp_model.CpModel()
    cities = range(len(tour.distances))
    arcs = [(a, b, model.new_bool_var("")) for a in cities for b in cities if a != b]
    model.add_circuit(arcs)
    lengths = [tour.distances[a][b] for a, b, _ in arcs]
    model.minimize(cp_model.LinearExpr.weighted_sum([used for _, _, used in arcs], lengths))
    if (solver := run_cp_sat(model, seconds)) is None:
        return None
    after = {a + 1: b + 1 for a, b, used in arcs if solver.value(used)}
    plan = [1]
    while len(plan) < len(cities):
        plan.append(after[plan[-1]])
    return plan


def tour_by_routing(tour: Tour, seconds: float) -> Plan:
    manager = pywrapcp.RoutingIndexManager(len(tour.distances), 1, 0)
    model = pywrapcp.RoutingModel(manager)
    # A matrix spares the search from calling Python.
    model.SetArcCostEvaluatorOfAllVehicles(model.RegisterTransitMatrix(tour.distances))
    settings = pywrapcp.DefaultRoutingSearchParameters()
    settings.first_solution_strategy = routing_enums_pb2.FirstSolutionStrategy.PATH_CHEAPEST_ARC
    settings.local_search_metaheuristic = (
        routing_enums_pb2.LocalSearchMetaheuristic.GUIDED_LOCAL_SEARCH
    )
    settings.time_limit.FromMilliseconds(round(1000 * seconds))
    if (solution := model.SolveWithParameters(settings)) is None:
        return None
    plan, index = [], model.Start(0)
    while not model.IsEnd(index):
        plan.append(manager.IndexToNode(index) + 1)
        index = solution.Value(model.NextVar(index))
    return plan


def run_cabs(model: Any, seconds: float, operator: Any) -> Plan:
    """Each transition's name starts with its move."""
    solution = dp.CABS(model, f_operator=operator, time_limit=seconds, quiet=True).search()
    if solution.cost is None:
        return None
    return [int(transition.name.split()[0]) for transition in solution.transitions]


def shop_by_cabs(shop: Shop, seconds: float) -> Plan:
    """Builds active schedules, bounded by the work that each job and each machine has left."""
    model = dp.Model()
    horizon = 1 + sum(duration for job in shop.jobs for _, duration in job)
    steps = model.add_object_type(number=1 + max(map(len, shop.jobs)))
    step = [model.add_element_var(object_type=steps, target=0) for _ in shop.jobs]
    # When each job's next operation can start, and when each machine is free.
    ready = [model.add_int_resource_var(target=0, less_is_better=True) for _ in shop.jobs]
    free = [model.add_int_resource_var(target=0, less_is_better=True) for _ in range(shop.machines)]
    loads = [
        model.add_int_var(target=sum(d for job in shop.jobs for m, d in job if m == machine))
        for machine in range(shop.machines)
    ]
    next_machine, ends, bounds = [], [], [a + b for a, b in zip(free, loads, strict=True)]
    for j, job in enumerate(shop.jobs):
        durations = [duration for _, duration in job]
        left = [sum(durations[k:]) for k in range(len(job) + 1)]
        next_machine.append(model.add_int_table([machine for machine, _ in job] + [-1])[step[j]])
        ends.append(ready[j] + model.add_int_table([*durations, horizon])[step[j]])
        bounds.append(ready[j] + model.add_int_table(left)[step[j]])
    earliest_end = model.add_int_state_fun(reduce(dp.min, ends))
    for j, job in enumerate(shop.jobs):
        for k, (machine, duration) in enumerate(job):
            end = ready[j] + duration
            then = dp.max(end, free[job[k + 1][0]]) if k + 1 < len(job) else end
            effects = [(step[j], k + 1), (ready[j], then), (free[machine], end)]
            effects.append((loads[machine], loads[machine] - duration))
            effects += [
                (ready[i], (waits_for == machine).if_then_else(dp.max(ready[i], end), ready[i]))
                for i, waits_for in enumerate(next_machine)
                if i != j
            ]
            transition = dp.Transition(
                name=f"{j} {k}",
                cost=dp.max(end, dp.IntExpr.state_cost()),
                preconditions=[step[j] == k, ready[j] + min(duration, 1) <= earliest_end],
                effects=effects,
            )
            model.add_transition(transition)
    model.add_base_case([step[j] == len(job) for j, job in enumerate(shop.jobs)])
    model.add_dual_bound(reduce(dp.max, bounds))
    return run_cabs(model, seconds, dp.FOperator.Max)


def tour_by_cabs(tour: Tour, seconds: float) -> Plan:
    """Bounded by the shortest edges into, and out of, the cities that are left."""
    model = dp.Model()
    matrix, cities = tour.distances, range(len(tour.distances))
    city = model.add_object_type(number=len(cities))
    left = model.add_set_var(object_type=city, target=list(cities[1:]))
    here = model.add_element_var(object_type=city, target=0)
    distance = model.add_int_table(matrix)
    for to in cities[1:]:
        transition = dp.Transition(
            name=str(to + 1),
            cost=distance[here, to] + dp.IntExpr.state_cost(),
            preconditions=[left.contains(to)],
            effects=[(left, left.remove(to)), (here, to)],
        )
        model.add_transition(transition)
    model.add_base_case([left.is_empty()], cost=distance[here, 0])
    into = model.add_int_table([min(matrix[a][b] for a in cities if a != b) for b in cities])
    out = model.add_int_table([min(matrix[a][b] for b in cities if a != b) for a in cities])
    model.add_dual_bound(into[left] + into[0])
    model.add_dual_bound(out[left] + out[here])
    plan = run_cabs(model, seconds, dp.FOperator.Plus)
    return None if plan is None else [1, *plan]
