"""Parts of video files."""

import bisect
import contextlib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

# A playlist could name any file or address.
_ONLY_PLAIN_FILES = {"protocol_whitelist": "file", "format_whitelist": "mov,matroska,avi"}


class ClipError(Exception):
    """Costs one episode."""


class Video:
    """Its times are seconds from its first frame."""

    def __init__(self, container: Any) -> None:
        if not container.streams.video:
            raise ClipError("holds no video")
        self._container, self._stream = container, container.streams.video[0]
        if self._stream.codec_context is None:
            raise ClipError("has a codec that FFmpeg does not know")
        self._stream.codec_context.thread_count = 1
        self._stream.codec_context.options = {"err_detect": "explode"}
        self.interval = 1 / float(self._stream.guessed_rate or 30)

    def packets_from(self, seconds: float) -> Iterator[tuple[float, Any]]:
        """From the key frame before."""
        self._seek(seconds)
        for packet in self._container.demux(self._stream):
            if packet.is_corrupt:
                return
            if packet.pts is not None and packet.size > 0:
                yield self._seconds(packet.pts), packet

    def frames_from(self, seconds: float) -> Iterator[tuple[float, Any]]:
        self._seek(seconds)
        for frame in self._container.decode(self._stream):
            if frame.is_corrupt or frame.pts is None:
                raise ClipError(f"is damaged after {seconds:.1f} s")
            yield self._seconds(frame.pts), frame

    def _seconds(self, ticks: int) -> float:
        return float((ticks - (self._stream.start_time or 0)) * self._stream.time_base)

    def _seek(self, seconds: float) -> None:
        """FFmpeg goes by the order of decoding, so it may land on a later key frame."""
        start = self._stream.start_time or 0
        wanted = ticks = start + round(min(max(seconds, 0), 1e9) / self._stream.time_base)
        while ticks > start:
            self._container.seek(ticks, stream=self._stream)
            first = next(self._container.demux(self._stream), None)
            if first is None or first.pts is None or first.pts <= wanted:
                break
            ticks -= max(1, wanted - ticks, round(self.interval / self._stream.time_base))
        self._container.seek(max(ticks, start), stream=self._stream)


@contextlib.contextmanager
def opened(file: str) -> Iterator[Video]:
    if not file:
        raise ClipError("meta/episodes does not say where its video is")
    try:
        if not Path(file).is_file():
            raise ClipError("is missing")
        with av.open(file, container_options=_ONLY_PLAIN_FILES) as container:
            yield Video(container)
    except (av.FFmpegError, OSError) as error:
        raise ClipError(f"{file} is cut or damaged ({error.strerror})") from None
    except ClipError as error:
        raise ClipError(f"{file} {error}") from None


@dataclass(frozen=True)
class Clip:
    """One camera's view of one episode. The last two times count from `start`."""

    file: str
    fps: float
    start: float
    looks: list[float]
    end: float

    def survey(self, video: Video) -> tuple[bytes, list[float]]:
        """A hash of all that the looks depend on, and the times of its key frames."""
        first, last = self.start + min(self.looks), self.start + max(self.end, *self.looks)
        digest = hashlib.sha256()
        times, keys = [], []
        for seconds, packet in video.packets_from(first):
            # Frames are stored out of order, but only by a few places.
            if seconds > last + 32 * video.interval:
                break
            if seconds <= last + self._half_step:
                digest.update(packet)
                times.append(seconds)
                keys += [seconds] * packet.is_keyframe
        # An encoder may drop the last frame or two.
        if max(times, default=-1) < last - 2.5 * max(video.interval, 1 / self.fps):
            raise ClipError(
                f"ends at {max(times, default=0):.1f} s, before the episode's {last:.1f} s"
            )
        offsets = np.array(self.looks) + (self.start - min(times))
        digest.update(np.rint(offsets * 2 * self.fps).astype("<i8").tobytes())
        return digest.digest(), keys

    def frames(self, video: Video, keys: list[float]) -> Iterator[NDArray[np.uint8]]:
        """One for each look. It skips to a key frame wherever that saves decoding."""
        later: Iterator[tuple[float, Any]] = iter(())
        now, frame, before = -np.inf, None, np.inf
        for look in self.looks:
            wanted = self.start + look
            key = bisect.bisect(keys, wanted + self._half_step) - 1
            if wanted < before or (key >= 0 and keys[key] > now + video.interval):
                later, now = video.frames_from(keys[key] if key >= 0 else wanted), -np.inf
            while now < wanted - self._half_step and (following := next(later, None)):
                now, frame = following
            if frame is None or abs(now - wanted) > 2.5 * max(video.interval, 1 / self.fps):
                raise ClipError(f"lacks its frames near {wanted:.1f} s")
            before = wanted
            yield frame.to_ndarray(format="rgb24")

    @property
    def _half_step(self) -> float:
        return 0.5 / self.fps
