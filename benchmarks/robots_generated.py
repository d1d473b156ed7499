"""Generated tasks with known truth, on which the progress score's limits are chosen.

Each seed draws another task of its family, with its own size, pace and noise.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from robots_figures import Array, Figures, auroc, with_time
from robots_real import standing, there_and_back

import crtr

Rng = np.random.Generator
# Makes one episode of a task: a success, or a failure if it is told so.
Task = Callable[[Rng, bool], Array]
TRIED = 40  # New episodes of each kind.


def wobble(rng: Rng, steps: int, width: int, knots: int) -> Array:
    """Smooth noise with a deviation of about 1."""
    points = rng.normal(size=(width, knots + 3))
    place = np.linspace(0, knots + 2, steps)
    eased = place - np.sin(2 * np.pi * place) / (2 * np.pi)
    return np.transpose([np.interp(eased, np.arange(knots + 3), each) for each in points])


def at_times(episode: Array, times: Array) -> Array:
    return np.transpose([np.interp(times, np.arange(len(episode)), each) for each in episode.T])


def through(corners: Array, durations: Array) -> Array:
    """It slows down at each corner."""
    times = np.r_[0, np.cumsum(durations)]
    place = np.interp(np.arange(int(times[-1]) + 1), times, np.arange(len(times)))
    return at_times(corners, place - 0.7 * np.sin(2 * np.pi * place) / (2 * np.pi))


def arm_task(draw: Rng) -> Task:
    """A person steers joints through some poses, which shift with an unseen object, and home."""
    joints, poses, unseen = (int(draw.integers(*ends)) for ends in ((6, 15), (3, 7), (0, 8)))
    corners = np.r_[np.zeros((2, joints)), draw.normal(size=(poses, joints)), np.zeros((2, joints))]
    shifts = draw.normal(0, draw.uniform(0.05, 0.3), (2, *corners.shape))
    shifts[:, :2] = shifts[:, -2:] = 0
    durations = np.r_[0.4, draw.uniform(0.6, 1.6, poses + 1), 0.4] * draw.uniform(20, 50)
    hand, rests_shut = draw.uniform(0.04, 0.15), draw.uniform(0, 0.4)

    def episode(rng: Rng, fails: bool) -> Array:
        own = corners + np.tensordot(rng.normal(size=2), shifts, 1)
        own[2:] += rng.standard_t(5, own[2:].shape) * hand
        own[-1] = own[-2]
        grip = np.zeros(len(own))
        grip[3:-3], grip[-1] = 1, rng.random() < rests_shut
        own = np.c_[own, grip]
        if fails:  # It does the task backwards, or goes home from its first pose.
            own[2:-2] = own[-3:1:-1] if rng.random() < 0.5 else own[2]
        path = through(own, durations * rng.lognormal(rng.normal(0, 0.15), 0.25, len(durations)))
        path[:, :-1] = path[:, :-1] + hand / 2 * wobble(rng, len(path), joints, 3 * poses)
        return np.hstack([path, np.tile(rng.standard_t(2, unseen) / 50, (len(path), 1))])

    return episode


def carrying_task(draw: Rng) -> Task:
    """A script carries an object to a goal, and the state holds all three."""
    spread, speed = draw.uniform(0.1, 0.35), draw.uniform(0.04, 0.1)
    home, lying, wanted = draw.normal(size=(3, 3)) * [1, 1, 0.3]

    def episode(rng: Rng, fails: bool) -> Array:
        thing, goal = np.array([lying, wanted]) + rng.uniform(-spread, spread, (2, 3)) * [1, 1, 0]
        up, misses = np.array([0, 0, 0.6]), fails and rng.random() < 0.5
        aim = goal + misses * rng.choice([-1, 1], 3) * rng.uniform(0.1, 0.3, 3)
        corners = np.array([home, thing + up, thing, thing, thing + up, aim, aim])
        durations = np.maximum(np.linalg.norm(np.diff(corners, axis=0), axis=1) / speed, 4)
        hand = through(np.c_[corners, [0, 0, 0, 1, 1, 1, 1]], durations)
        hand[:, :3] += 0.01 * wobble(rng, len(hand), 3, 20)
        grasp = int(durations[:3].sum())
        drop = rng.integers(grasp, (grasp + len(hand)) // 2) if fails and not misses else len(hand)
        held = np.clip(np.arange(len(hand)), grasp, drop)
        carried = thing + hand[held, :3] - hand[grasp, :3]
        return np.hstack([hand, carried, np.tile(goal, (len(hand), 1))])

    return episode


def nudging_task(draw: Rng) -> Task:
    """A person nudges an object from anywhere to one pose, so no two episodes go the same way."""
    slack, pace = draw.uniform(0.01, 0.04), draw.uniform(8, 20)

    def episode(rng: Rng, fails: bool) -> Array:
        pose, hand = rng.uniform(-1, 1, 3), rng.uniform(-1, 1, 2)
        end = rng.choice([-1, 1], 3) * rng.uniform(0.2, 0.6, 3) if fails else np.zeros(3)
        corners = [np.r_[hand, pose]]
        for left in range(rng.integers(3, 7), 0, -1):
            after = end + (pose - end) * (1 - 1 / left) ** 1.5 + rng.standard_t(4, 3) * slack * left
            side = (pose - after)[:2] / np.linalg.norm((pose - after)[:2]) / 4
            corners += [np.r_[pose[:2] + side, pose], np.r_[after[:2] + side, after]]
            pose = after
        return through(np.array(corners), pace * rng.lognormal(0, 0.3, len(corners) - 1))

    return episode


def sloppy(episode: Array, rng: Rng) -> tuple[Array, Array]:
    """A success that pauses, dawdles, does a part again or shakes, and the steps of its pause."""
    steps, kind = len(episode), rng.integers(4)
    first, span = int(steps * rng.uniform(0.15, 0.6)), max(2, int(steps * rng.uniform(0.1, 0.3)))
    times = np.arange(steps, dtype=float)
    if kind == 0:
        times = np.insert(times, first, np.full(span, first))
    elif kind == 1:
        times = np.r_[times[:first], np.arange(first, first + span, 0.4), times[first + span :]]
    elif kind == 2:
        back = np.arange(first + span // 2, first, -1)
        times = np.r_[times[: back[0]], back, times[first:]]
    path = at_times(episode, times)
    if kind == 3:
        fading = np.sin(np.linspace(0, np.pi, steps))[:, None]
        path += (
            rng.uniform(0.1, 0.3) * episode.std(0) * fading * wobble(rng, steps, path.shape[1], 25)
        )
    return path, (kind == 0) & (times == first)


FAMILIES = {"arm": arm_task, "carrying": carrying_task, "nudging": nudging_task}


def generated_figures(name: str, options: dict[str, Any]) -> Figures:
    """Training has no labels, and in every other task a tenth of its episodes fail."""
    rng = np.random.default_rng([options["seed"], list(FAMILIES).index(name)])
    task = FAMILIES[name](rng)

    def sensed(path: Array) -> Array:
        return np.asarray(path + rng.normal(0, 0.003 * path.std(0), path.shape), dtype=np.float32)

    failing = 0.1 * (options["seed"] % 2)
    seen = [sensed(task(rng, rng.random() < failing)) for _ in range(rng.integers(25, 90))]
    model = crtr.train(data=seen, **options)
    clean = [task(rng, False) for _ in range(TRIED)]
    careless = [sloppy(task(rng, False), rng) for _ in range(TRIED)]
    undone = [there_and_back(each, rng.uniform(0.2, 0.8), rng) for each in clean]
    good, poor, failed, empty = (
        [model.assess(sensed(episode)) for episode in episodes]
        for episodes in (
            clean,
            [episode for episode, _ in careless],
            [task(rng, True) for _ in range(TRIED)],
            undone + [standing(each, rng) for each in clean[: TRIED // 4]],
        )
    )
    is_first_half = np.arange(2 * TRIED) < TRIED
    return {
        "progress": with_time([each.progress for each in good]),
        "good that reach 0.7": float(np.mean([each.progress[-1] >= 0.7 for each in good])),
        "good called failures": float(np.mean([each.success < 0.5 for each in good])),
        "good called doubtful": float(np.mean([each.quality < 0.5 for each in good])),
        "failures that succeed": float(np.mean([each.success >= 0.5 for each in failed])),
        "still or back that succeed": float(np.mean([each.success >= 0.5 for each in empty])),
        "failed": auroc([each.success for each in good + failed], is_first_half),
        "sloppy": auroc([each.quality for each in good + poor], is_first_half),
        "sloppy, length": auroc([-len(each.progress) for each in good + poor], is_first_half),
        "stalled": auroc(
            np.concatenate([each.idle for each in poor]),
            np.concatenate([paused for _, paused in careless]),
        ),
    }
