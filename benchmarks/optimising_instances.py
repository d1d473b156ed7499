"""Reads the benchmark's job shops and tours, and prices their plans, with none of crtr's code."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

Point = Sequence[float]


@dataclass(frozen=True)
class Shop:
    machines: int
    jobs: list[list[tuple[int, int]]]  # Each operation's machine and duration.

    def cost(self, plan: Sequence[int]) -> float:
        """The makespan, when each move places its job's next operation as early as it can go."""
        if sorted(plan) != [number for number, job in enumerate(self.jobs) for _ in job]:
            raise ValueError("the plan does not place each operation once")
        operations = [iter(job) for job in self.jobs]
        job_free, machine_free = [0] * len(self.jobs), [0] * self.machines
        for job in plan:
            machine, duration = next(operations[job])
            end = max(job_free[job], machine_free[machine]) + duration
            job_free[job] = machine_free[machine] = end
        return max(job_free)


def read_shop(path: Path) -> Shop:
    """Takes the standard form, with machines counted from 0."""
    lines = [line.partition("#")[0].split() for line in path.read_text().splitlines()]
    (jobs, machines), *rows = [list(map(int, line)) for line in lines if line]
    if len(rows) != jobs:
        raise ValueError(f"{path}: expected a line for each job")
    return Shop(machines, [list(zip(row[::2], row[1::2], strict=True)) for row in rows])


@dataclass(frozen=True)
class Tour:
    kind: str
    distances: list[list[int]]

    def cost(self, plan: Sequence[int]) -> float:
        """The length of a tour of the cities, which are numbered from 1."""
        if sorted(plan) != list(range(1, len(self.distances) + 1)):
            raise ValueError("the plan does not visit each city once")
        return sum(self.distances[plan[i - 1] - 1][city - 1] for i, city in enumerate(plan))


def nearest(length: float) -> int:
    return int(length + 0.5)


def gaps(a: Point, b: Point) -> list[float]:
    return [abs(x - y) for x, y in zip(a, b, strict=True)]


def squared(a: Point, b: Point) -> float:
    return sum(gap * gap for gap in gaps(a, b))


def geographical(a: Point, b: Point) -> int:
    def radians(written: float) -> float:
        return 3.141592 * (int(written) + 5 * (written - int(written)) / 3) / 180

    q1 = math.cos(radians(a[1]) - radians(b[1]))
    q2 = math.cos(radians(a[0]) - radians(b[0]))
    q3 = math.cos(radians(a[0]) + radians(b[0]))
    return int(6378.388 * math.acos(min(1, ((1 + q1) * q2 - (1 - q1) * q3) / 2)) + 1)


def pseudo_euclidean(a: Point, b: Point) -> int:
    length = math.sqrt(squared(a, b) / 10)
    return nearest(length) + (nearest(length) < length)


def turning(a: Point, b: Point, speeds: Point) -> int:
    phi, chi, theta = gaps(a, b)
    angles = (min(phi, abs(phi - 360)), chi, theta)
    return nearest(100 * max(angle / speed for angle, speed in zip(angles, speeds, strict=True)))


DISTANCES: dict[str, Callable[[Point, Point], int]] = {
    "EUC": lambda a, b: nearest(math.sqrt(squared(a, b))),
    "MAN": lambda a, b: nearest(sum(gaps(a, b))),
    "MAX": lambda a, b: max(map(nearest, gaps(a, b))),
    "CEIL": lambda a, b: math.ceil(math.sqrt(squared(a, b))),
    "GEO": geographical,
    "ATT": pseudo_euclidean,
    "XRAY1": lambda a, b: turning(a, b, (1, 1, 1)),
    "XRAY2": lambda a, b: turning(a, b, (1.25, 1.5, 1.15)),
}


def listed_cells(form: str, count: int) -> list[tuple[int, int]]:
    """The row and the column of each weight, in the file's order."""
    cells = [(outer, inner) for outer in range(count) for inner in range(count)]
    if form == "FULL_MATRIX":
        return cells
    if form.endswith("COL"):
        cells = [(row, column) for column, row in cells]
    return [
        (row, column)
        for row, column in cells
        if ("DIAG" in form if row == column else (row < column) == form.startswith("UPPER"))
    ]


def read_tour(path: Path) -> Tour:
    """Takes a TSPLIB file with whole weights, whose cities are numbered from 1."""
    values: dict[str, str] = {}
    sections: dict[str, list[list[float]]] = {}
    key = ""
    for line in filter(str.strip, path.read_text().splitlines()):
        if line.strip()[0].isalpha():
            key, _, value = map(str.strip, line.partition(":"))
            values[key] = value
        else:
            sections.setdefault(key, []).append(list(map(float, line.split())))
    count, kind = int(values["DIMENSION"]), values["EDGE_WEIGHT_TYPE"]
    if kind != "EXPLICIT":
        points = [row[1:] for row in sorted(sections["NODE_COORD_SECTION"])]
        distance = DISTANCES[kind.partition("_")[0]]
        return Tour(kind, [[0 if a is b else distance(a, b) for b in points] for a in points])
    form = values["EDGE_WEIGHT_FORMAT"]
    weights = [int(weight) for row in sections["EDGE_WEIGHT_SECTION"] for weight in row]
    matrix = [[0] * count for _ in range(count)]
    for (row, column), weight in zip(listed_cells(form, count), weights, strict=True):
        matrix[row][column] = weight if row != column else 0
        if form != "FULL_MATRIX":
            matrix[column][row] = matrix[row][column]
    return Tour(kind, matrix)
