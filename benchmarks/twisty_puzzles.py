"""Prints a permutation puzzle as JSON: cube-N, rings-N, pancake-N, lrx-N or globe-N."""

import itertools
import json
import sys
from collections.abc import Callable
from typing import Any

Puzzle = dict[str, Any]


def with_inverses(moves: dict[str, list[int]], goal: list[int]) -> Puzzle:
    for name, move in list(moves.items()):
        undone = sorted(range(len(move)), key=move.__getitem__)
        if undone != move:
            moves[name + "'"] = undone
    return {"actions": list(moves.values()), "names": list(moves), "goal": goal}


def cycling(places: int, cycle: list[int]) -> list[int]:
    move = list(range(places))
    for place, source in zip(cycle, cycle[1:] + cycle[:1], strict=True):
        move[place] = source
    return move


def cube(size: int) -> Puzzle:
    """Every layer turns but a middle one, and each face has one colour."""
    layers = range(1 - size, size, 2)
    stickers = [
        (*across[:axis], side, *across[axis:])
        for axis, side in itertools.product(range(3), (-size, size))
        for across in itertools.product(layers, repeat=2)
    ]

    def source(sticker: tuple[int, ...], axis: int, layer: int) -> int:
        turned = list(sticker)
        if max(1 - size, min(size - 1, sticker[axis])) == layer:
            turned[axis - 1], turned[axis - 2] = -sticker[axis - 2], sticker[axis - 1]
        return stickers.index(tuple(turned))

    moves = {
        f"{'xyz'[axis]}{number}": [source(each, axis, layer) for each in stickers]
        for axis in range(3)
        for number, layer in enumerate(layers)
        if layer != 0
    }
    return with_inverses(moves, [place // size**2 for place in range(len(stickers))])


def rings(size: int) -> Puzzle:
    """Two rings that cross at two places."""
    places = 2 * size - 2
    right = [0, size, size + 1, size + 2, 3, *range(size + 3, places)]
    moves = {"l": cycling(places, list(range(size))), "r": cycling(places, right)}
    return with_inverses(moves, list(range(places)))


def pancake(size: int) -> Puzzle:
    flips = {f"f{top}": [*range(top)][::-1] + [*range(top, size)] for top in range(2, size + 1)}
    return with_inverses(flips, list(range(size)))


def lrx(size: int) -> Puzzle:
    moves = {"L": cycling(size, list(range(size))), "X": cycling(size, [0, 1])}
    return with_inverses(moves, list(range(size)))


def globe(size: int) -> Puzzle:
    """Four bands of twice `size` tiles turn, and any half of the globe turns over."""
    around = 2 * size
    places = list(itertools.product(range(4), range(around)))
    moves = {
        f"r{band}": cycling(len(places), [band * around + tile for tile in range(around)])
        for band in range(4)
    }
    for first in range(around):
        moves[f"f{first}"] = [
            (3 - band) * around + (2 * first + size - 1 - tile) % around
            if (tile - first) % around < size
            else band * around + tile
            for band, tile in places
        ]
    return with_inverses(moves, list(range(len(places))))


def puzzle(name: str) -> Puzzle:
    makers: list[Callable[[int], Puzzle]] = [cube, rings, pancake, lrx, globe]
    kind, size = name.split("-")
    return {maker.__name__: maker for maker in makers}[kind](int(size))


if __name__ == "__main__":
    print(json.dumps(puzzle(sys.argv[1])))
