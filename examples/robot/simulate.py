"""Writes demos.csv: a simulated hand picks up a cube and puts it on a target, in metres."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

EPISODES = 60
FLAWS = {
    "misses the cube": (7, 31, 52),
    "drops the cube": (12, 26, 45),
    "wanders": (4, 22, 39),
    "pauses": (17, 35, 57),
}
COLUMNS = "episode,hand_x,hand_y,hand_z,gripper,cube_x,cube_y,cube_z,target_x,target_y"
UP = np.array([0, 0, 0.12])


def simulate(rng: np.random.Generator, flaw: str) -> NDArray[np.float64]:
    hand = rng.uniform([0.25, 0.25, 0.2], [0.35, 0.35, 0.3])
    cube = rng.uniform([0.45, 0.1, 0.02], [0.6, 0.2, 0.02])
    target = rng.uniform([0.45, 0.4, 0.02], [0.6, 0.5, 0.02])
    grasp = cube + [0.05 if flaw == "misses the cube" else 0, 0, 0]
    halfway = (cube + target) / 2 + UP + [-0.3 if flaw == "wanders" else 0, 0, 0]
    # Where the hand goes, how open the gripper then is, and about how many steps that takes.
    stages = [(grasp + UP, 1, 12), (grasp, 1, 8), (grasp, 0, 5), (grasp + UP, 0, 7)]
    stages += [(grasp + UP, 0, 30)] if flaw == "pauses" else []
    stages += [(halfway, 0, 14 if flaw == "wanders" else 7)]
    stages += [(target + UP, 0, 14 if flaw == "wanders" else 7), (target, 0, 8), (target, 1, 5)]
    gripper, steps = 1.0, []
    for place, opening, usual in stages:
        aim = place + rng.normal(0, 0.002, 3)
        for left in range(round(usual * rng.uniform(0.85, 1.15)), 0, -1):
            move = (aim - hand) / left
            holds = gripper < 0.05 and np.linalg.norm(hand - cube) < 0.02
            if holds and not (flaw == "drops the cube" and hand[1] > 0.28):
                cube = cube + move
            else:
                cube[2] = max(0.02, cube[2] - 0.04)
            hand, gripper = hand + move, gripper + (opening - gripper) / left
            steps.append([*(hand + rng.normal(0, 0.0005, 3)), gripper, *cube, *target[:2]])
    return np.array(steps)


def main() -> None:
    rng = np.random.default_rng(0)
    flaw_of = {episode: flaw for flaw, episodes in FLAWS.items() for episode in episodes}
    lines = [COLUMNS]
    for episode in range(EPISODES):
        for step in simulate(rng, flaw_of.get(episode, "")):
            lines.append(",".join([str(episode), *(f"{value:.3f}" for value in step)]))
    Path(__file__).with_name("demos.csv").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
