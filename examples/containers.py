"""Re-stacks a bay with the fewest lifts, so that no container covers one that leaves before it.

Usage: [MINUTES]. Containers are numbered from 1 in the order that they leave. The context is the
most that a stack may hold.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from compare import Array, train_and_optimise

import crtr

Lift = tuple[int, int]
GROUND = 255


def survey(stack: Any) -> tuple[int, int]:
    """Its height, and how many containers lie in order from the ground up."""
    height = sound = 0
    while height < len(stack) and stack[height]:
        if sound == height and (height == 0 or stack[height] < stack[height - 1]):
            sound += 1
        height += 1
    return height, sound


class Bay(crtr.Domain):
    """A state lists each stack from the ground up, with 0 for an empty place."""

    def expand(self, tiers: int, state: Array) -> Iterator[tuple[Lift, Array]]:
        heights = [survey(stack)[0] for stack in state.reshape(-1, tiers)]
        for source in range(len(heights)):
            for target in range(len(heights)):
                if source != target and heights[source] > 0 and heights[target] < tiers:
                    child, top = state.copy(), source * tiers + heights[source] - 1
                    child[target * tiers + heights[target]], child[top] = state[top], 0
                    yield (source, target), child

    def is_goal(self, tiers: int, state: Array) -> bool:
        for first in range(0, len(state), tiers):
            height, sound = survey(state[first : first + tiers])
            if sound < height:
                return False
        return True

    def bound(self, tiers: int, state: Array) -> int:
        """Each misplaced container must move, and one stack must be cleared of them first."""
        total, least = 0, tiers
        for first in range(0, len(state), tiers):
            height, sound = survey(state[first : first + tiers])
            total, least = total + height - sound, min(least, height - sound)
        return total + least

    def features(self, tiers: int, state: Array, lift: Lift) -> tuple[Any, ...]:
        source = state[lift[0] * tiers : (lift[0] + 1) * tiers]
        target = state[lift[1] * tiers : (lift[1] + 1) * tiers]
        (height, sound), (filled, settled) = survey(source), survey(target)
        last = len(state) * (tiers - 2) / tiers
        lifted = source[height - 1] / last
        uncovered = source[height - 2] / last if height > 1 else 1
        covered = target[filled - 1] / last if filled else 1
        floor = target[settled - 1] / last if filled else 1
        move = lifted, uncovered, covered, covered - lifted, covered > lifted
        stacks = height, height - sound, source[sound - 1] / last, tiers - filled, filled - settled
        return *move, *stacks, floor

    def generate(self, rng: np.random.Generator, size: int = 0) -> crtr.Problem:
        """`size` stacks in a random order, each with two free places."""
        stacks, filled = (size, 5) if size else (rng.integers(4, 9), rng.integers(3, 6))
        bay = 1 + rng.permutation(stacks * filled).reshape(stacks, filled)
        return crtr.Problem(np.pad(bay, [(0, 0), (0, 2)]), int(filled + 2))


def greedy(problem: crtr.Problem) -> list[Lift]:
    """Puts the last misplaced container to leave on the stack that takes fewest lifts to clear.

    It needs room to set two stacks aside, which a narrow bay lacks.
    """
    tiers, plan = problem.context, []
    stacks = [[int(each) for each in row if each] for row in np.reshape(problem.start, (-1, tiers))]

    def kept_under(container: int, stack: list[int]) -> int:
        return sum(each > container for each in stack[: survey(stack)[1]])

    def lift(source: int, target: int) -> None:
        stacks[target].append(stacks[source].pop())
        plan.append((source, target))

    def set_aside(source: int, spared: int) -> None:
        def harm(target: int) -> tuple[int, int]:
            stack = stacks[target]
            if kept_under(stacks[source][-1], stack) == len(stack):
                return 0, stack[-1] if stack else GROUND
            return 1 if survey(stack)[1] < len(stack) else 2, max(stack[survey(stack)[1] - 1 :])

        free = [each for each, stack in enumerate(stacks) if len(stack) < tiers]
        lift(source, min(set(free) - {source, spared}, key=harm))

    while misplaced := [
        (each, place) for place, stack in enumerate(stacks) for each in stack[survey(stack)[1] :]
    ]:
        container, source = max(misplaced)
        kept = {place: kept_under(container, stack) for place, stack in enumerate(stacks)}
        targets = [place for place in kept if place != source and kept[place] < tiers]
        target = min(targets, key=lambda place: len(stacks[place]) - kept[place])
        while stacks[source][-1] != container:
            set_aside(source, target)
        while len(stacks[target]) > kept[target]:
            set_aside(target, source)
        lift(source, target)
    return plan


if __name__ == "__main__":
    train_and_optimise(Bay(), greedy, size=16)
