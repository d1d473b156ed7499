"""Known episodes, and a check that a file is read as exactly those."""

import numpy as np
from command import TINY, crtr, objects, refusal

LENGTHS = [20, 25, 30, 22]
_rng = np.random.default_rng(1)
EPISODES = [
    (np.cumsum(_rng.normal(0.3, 0.3, (length, 3)), axis=0) + 4 * _rng.normal(size=3))
    .round(3)
    .astype(np.float32)
    for length in LENGTHS
]
FLAT = np.concatenate(EPISODES)
NUMBER = np.repeat(np.arange(len(LENGTHS)), LENGTHS)
STEP = np.concatenate([np.arange(length) for length in LENGTHS])
ENDS = np.cumsum(LENGTHS)
LAST = np.isin(np.arange(len(FLAT)) + 1, ENDS)

# Episodes of one task: each goes from near the origin to near one goal, by a way of its own.
REACHES = [
    (
        np.linspace(0, 1, length)[:, None] ** _rng.uniform(0.8, 1.3, 3) * [3, 2, -4]
        + _rng.normal(0, 0.08, (length, 3))
    )
    .round(3)
    .astype(np.float32)
    for length in LENGTHS
]


def padded(fill=0.0):
    block = np.full((len(LENGTHS), max(LENGTHS), 3), fill, np.float32)
    block[NUMBER, STEP] = FLAT
    return block


def table(header, row, order=slice(None)):
    """CSV text. The row's fields are i (its index), e, t, d (a day), p (a fraction), x, y, z."""
    rows = [
        row.format(i=i, e=e, t=t, d=t + 1, p=i % 10 / 10, x=x, y=y, z=z)
        for i, (e, t, (x, y, z)) in enumerate(zip(NUMBER, STEP, FLAT, strict=True))
    ]
    return "\n".join([header, *np.array(rows)[order]]) + "\n"


class Reader:
    """Sees files through an untrained model of three values, whose embedding tells any change."""

    def __init__(self, folder, *data):
        self.folder = folder
        if not data:
            data = (folder / "plain.npz",)
            np.savez(*data, observations=FLAT, terminals=LAST)
        crtr("train", "--data", *data, "--learner", "random", "--out", folder, *TINY)
        self.expected = self.embedded(*data)

    def sees(self, episodes):
        """What these episodes give when nothing about them is in doubt."""
        path = self.folder / "sure.npz"
        np.savez(path, obs=np.concatenate(episodes), lens=[len(each) for each in episodes])
        return self.embedded(path, "--assume", "no-resets,no-padding")

    def embedded(self, *data):
        crtr("embed", "--model", self.folder, "--data", *data, "--out", self.folder / "out.npz")
        with np.load(self.folder / "out.npz") as out:
            rows, numbers = out["embedding"], out["episode"]
        return [rows[numbers == number].tolist() for number in np.unique(numbers)]

    def ids(self, *data):
        return [
            row["episode"] for row in objects("progress", "--model", self.folder, "--data", *data)
        ]

    def check(self, *data, any_order=False, warns=None):
        """With no model to say how many values there are, and then through one."""
        [found] = objects("info", "--data", *data)
        assert (found["episodes"], found["steps"], found["values"]) == (len(LENGTHS), len(FLAT), 3)
        assert [warns in text for text in found["warnings"]] == ([True] if warns else [])
        arrange = sorted if any_order else list
        assert arrange(self.embedded(*data)) == arrange(self.expected)
        return found


def npz(folder, **arrays):
    np.savez(folder / "x.npz", **arrays)
    return folder / "x.npz"


def info(*data):
    return objects("info", "--data", *data)[0]


def refused(*data):
    return refusal("info", "--data", *data)
