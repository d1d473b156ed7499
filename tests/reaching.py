"""A task with known truth: a hand goes to a target that differs in each episode."""

import numpy as np


def reach(rng, kind="clean"):
    """Steps of the hand, the target, and a value that only tells episodes apart."""
    length = int(rng.integers(36, 45))
    start, target = rng.uniform(-1, 1, 2) + [-4, 0], rng.uniform(-1, 1, 2)
    gone = np.linspace(0, 1, length)
    if kind == "gives up":
        gone = gone * 0.5
    if kind == "stalls":
        gone = np.insert(gone, 15, np.full(25, gone[15]))
    # Any place that a hand may end at, but not this episode's.
    aim = target - np.sign(target) * 0.7 if kind == "misses" else target
    hand = start + gone[:, None] * (aim - start)
    hand[:, 1] += np.sin(np.pi * gone) * (3 if kind == "detours" else 0.2)
    fixed = np.tile([*target, rng.normal()], (len(gone), 1))
    return np.c_[hand + rng.normal(0, 0.002, hand.shape), fixed].astype(np.float32)


def save(path, episodes, **more):
    np.savez(path, obs=np.concatenate(episodes), lens=[len(each) for each in episodes], **more)
    return path


def fetch(rng):
    """An arm leaves home, picks on one side, places on the other, and parks at home again.

    Its third joint only has an offset in each episode, and its gripper may rest open or shut.
    """
    pick, place = rng.normal([-2, 3], 0.4), rng.normal([2, 3], 0.1)
    corners = [[0, 0], [0, 0], pick, pick, place, place, [0, 0], [0, 0]]
    times = np.r_[0, np.cumsum(rng.uniform(0.7, 1.3, 7) * [8, 20, 8, 20, 8, 20, 8])]
    steps = np.arange(int(times[-1]))
    before, after = (rng.random() < 0.25 for _ in range(2))
    columns = [*np.transpose(corners), np.full(8, rng.exponential() ** 3 / 100)]
    columns.append([before, before, 1, 0.3, 0.3, 1, after, after])
    arm = np.transpose([np.interp(steps, times, each) for each in columns])
    return (arm + rng.normal(0, [0.003, 0.003, 0, 0.003], arm.shape)).astype(np.float32)
