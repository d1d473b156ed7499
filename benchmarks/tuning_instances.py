"""Writes job shops and tours of the kinds on which the anytime search's constants were chosen."""

import argparse
from pathlib import Path
from random import Random

SHOPS = [(15, 15), (20, 15), (20, 20), (30, 15), (30, 20), (50, 15), (50, 20), (100, 20)]
TOURS = [100, 150, 200, 225, 300, 450, 700, 1000]
SIDE = 10_000

Point = tuple[float, float]


def shop(jobs: int, machines: int, rng: Random) -> str:
    routes = [rng.sample(range(machines), machines) for _ in range(jobs)]
    lines = [" ".join(f"{machine} {rng.randint(1, 99)}" for machine in route) for route in routes]
    return "\n".join([f"{jobs} {machines}", *lines])


def some_cities(kind: int, centres: list[Point], rng: Random) -> list[Point]:
    """One that is anywhere, one of a cluster, a row of holes, or a block of them."""
    x, y = rng.uniform(0, SIDE), rng.uniform(0, SIDE)
    if kind == 0:
        return [(x, y)]
    if kind == 1:
        x, y = rng.choice(centres)
        return [(rng.gauss(x, 250), rng.gauss(y, 250))]
    if kind == 2:
        across, down = rng.choice([(100, 0), (0, 100)])
        holes = range(rng.randint(1, 12))
        return [(x // 200 * 200 + across * i, y // 200 * 200 + down * i) for i in holes]
    cols, rows = rng.randint(1, 4), rng.randint(1, 20)
    return [(x + 30 * col, y + 30 * row) for row in range(rows) for col in range(cols)]


def tour(count: int, kind: int, rng: Random) -> str:
    centres = [(rng.uniform(0, SIDE), rng.uniform(0, SIDE)) for _ in range(3 + count // 40)]
    cities: list[Point] = []
    while len(cities) < count:
        cities += some_cities(kind, centres, rng)
    lines = [f"{number} {x:.1f} {y:.1f}" for number, (x, y) in enumerate(cities[:count], 1)]
    return "\n".join(["EDGE_WEIGHT_TYPE: EUC_2D", "NODE_COORD_SECTION", *lines])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=4, help="of each size")
    arguments = parser.parse_args()
    rng = Random(0)
    for name in ("jobshop", "tsp"):
        (arguments.folder / name).mkdir(parents=True)
    for number in range(arguments.count):
        for jobs, machines in SHOPS:
            path = arguments.folder / f"jobshop/{jobs}x{machines}-{number}.txt"
            path.write_text(shop(jobs, machines, rng) + "\n")
        for count in TOURS:
            path = arguments.folder / f"tsp/{count}-{number}.tsp"
            path.write_text(tour(count, number % 4, rng) + "\n")


if __name__ == "__main__":
    main()
