"""Prints the levels of the named files that are small enough to train the Sokoban model on."""

import re
import sys
from pathlib import Path

# Training pads every board to the largest, so a few huge levels would slow all of it.
MOST_ROWS, MOST_COLUMNS, MOST_BOXES = 19, 21, 40
BOARD = re.compile(r"(?:^[ .$*@+]*#[ #.$*@+]*$\n?)+", re.MULTILINE)


def is_small(board: str) -> bool:
    rows = [row.rstrip() for row in board.splitlines()]
    boxes = board.count("$") + board.count("*")
    return len(rows) <= MOST_ROWS and max(map(len, rows)) <= MOST_COLUMNS and boxes <= MOST_BOXES


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for board in filter(is_small, BOARD.findall(Path(name).read_text())):
            print(board.rstrip("\n"), end="\n\n")
