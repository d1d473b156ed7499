"""Decodes videos and embeds their frames. The library runs this in a process of its own, where
the rest of the package is absent, so it imports nothing from there."""

from importlib.util import find_spec


class VideoError(Exception):
    """Ends the reading of all videos."""


def require(*modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        raise VideoError(
            f"videos need {', '.join(missing)}; install crtr[video] with pip, or say --cameras none"
            " to learn from the states"
        )
