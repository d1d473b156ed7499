"""Files of trajectories, and how to read them."""

import json
import os
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

from . import _core


def listed(given: Iterable[int | str]) -> list[str]:
    return given.split(",") if isinstance(given, str) else [str(each) for each in given]


class Files:
    """One or more paths for `data`, with the choices that the command's options make."""

    def __init__(
        self,
        *paths: str | os.PathLike[str],
        keys: str | Sequence[str] = (),
        ignore: str | Sequence[str] = (),
        episode_column: str | Sequence[str] = (),
        time_column: str = "",
        axes: str = "",
        assume: str | Sequence[str] = (),
        fps: float = 0,
        cameras: str | Sequence[str] = (),
        vision: str | os.PathLike[str] = "",
    ) -> None:
        self.paths = list(paths)
        self._choices = (
            listed(keys),
            listed(ignore),
            listed(episode_column),
            time_column,
            axes,
            listed(assume),
            fps,
            listed(cameras),
            os.fspath(vision),
        )

    def __repr__(self) -> str:
        return f"<crtr.Files: {', '.join(os.fspath(path) for path in self.paths)}>"

    def info(self) -> dict[str, Any]:
        """What `crtr info --data --json` prints."""
        found: dict[str, Any] = json.loads(
            _core.open_data(self.paths, self._choices, None, "", True).describe()
        )
        return found

    def _has_videos(self) -> bool:
        return _core.has_videos(self.paths, self._choices)

    def _open(
        self, model: _core.Model | None = None, resumed: str | os.PathLike[str] = ""
    ) -> _core.Dataset:
        """Warns of what the reader found odd, and of values that it left out for what they hold."""
        data = _core.open_data(self.paths, self._choices, model, resumed, False)
        found = json.loads(data.describe())
        clocks = [name for name, why in found["left_out"].items() if why == "only counts time"]
        for text in found["warnings"] + [f"left out: {name} only counts time" for name in clocks]:
            warnings.warn(text, RuntimeWarning, stacklevel=4)
        return data
