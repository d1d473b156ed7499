"""Images, and observations that come as dictionaries, as rows of a model's features."""

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._video import VideoError, require

if TYPE_CHECKING:
    from ._video.network import Network

_COLOURS = 3


def _pixels(given: Any) -> NDArray[np.uint8]:
    """From bytes or shares of 1, with the colours first or last."""
    image = np.asarray(given)
    if image.ndim == 4 and len(image) == 1:
        image = image[0]
    if image.ndim != 3 or _COLOURS not in (image.shape[0], image.shape[2]):
        raise _core.Error(f"an image has shape {image.shape}, not rows by columns by 3 colours")
    most = 1 if image.dtype.kind == "f" else 255
    if not (image.min() >= 0 and image.max() <= most):
        raise _core.Error(f"an image of {image.dtype} must have values from 0 to {most}")
    colours_last = image if image.shape[2] == _COLOURS else np.moveaxis(image, 0, 2)
    return np.asarray(np.rint(colours_last * (255 / most)), np.uint8)


class Sight:
    def __init__(self, reading: Mapping[str, Any], width: int) -> None:
        self._reading, self._width = reading, width
        self._cameras: list[str] = reading.get("cameras", [])
        self.look_every: int = reading.get("look_every", 1)

    def one_row(self, observation: Any) -> Any:
        if self._cameras and not self._are_rows(observation):
            images = map(_pixels, self._parts(observation))
            return np.concatenate([self._network.embed(image) for image in images])
        if isinstance(observation, Mapping):
            return np.concatenate([np.ravel(part) for part in self._parts(observation)])
        return observation

    def rows(self, episode: Any) -> Any:
        """Anything but a dictionary or a camera's images is taken for rows already."""
        has_images = self._cameras and not self._are_rows(episode)
        if not has_images and not isinstance(episode, Mapping):
            return episode
        parts = self._parts(episode)
        if len({len(part) for part in parts}) > 1:
            raise _core.Error("the episode's parts have different numbers of steps")
        if not has_images:
            return np.column_stack(parts)
        looks = [
            self.one_row(dict(zip(self._cameras, (part[step] for part in parts), strict=True)))
            for step in range(0, len(parts[0]), self.look_every)
        ]
        return np.repeat(looks, self.look_every, axis=0)[: len(parts[0])]

    def _are_rows(self, given: Any) -> bool:
        """An image may be just as wide, but has more axes."""
        shape = () if isinstance(given, Mapping) else np.shape(given)
        return len(shape) < 3 and shape[-1:] == (self._width,)

    def _parts(self, given: Any) -> list[Any]:
        names = self._reading.get("arrays", [])
        if not isinstance(given, Mapping):
            if len(names) > 1:
                raise _core.Error(f"give a dictionary with an image for each of {', '.join(names)}")
            return [given]
        if missing := [name for name in names if name not in given]:
            raise _core.Error(f"the observation lacks {', '.join(missing)}")
        if not names:
            raise _core.Error("the model knows no names for its values; give it a row of them")
        return [given[name] for name in names]

    @functools.cached_property
    def _network(self) -> "Network":
        try:
            require("PIL", "torch", "transformers")
            from ._video.network import Network
            from ._video.weights import Weights

            return Network(Weights(self._reading["vision"], self._reading["weights"]).folder)
        except VideoError as error:
            raise _core.Error(str(error)) from None
