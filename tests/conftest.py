import signal

import pytest
from command import TINY, crtr
from episodes import Reader

# A background job ignores these, and crtr leaves them so. A handler, unlike that, is not inherited.
for number in (signal.SIGINT, signal.SIGHUP):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def puzzle_run(tmp_path_factory):
    """An 8-puzzle model that has learnt enough to solve."""
    folder = tmp_path_factory.mktemp("puzzle")
    crtr("train", "npuzzle:size=3,walk=30", "--steps", 400, "--out", folder, *TINY,
         "--set", "width=64", "--set", "batch=128", "--threads", 1)  # fmt: skip
    return folder


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("reader"))
