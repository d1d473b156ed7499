"""Learns a distance from example trajectories, and plans with it."""

from . import _core
from ._core import Error
from ._data import PairSampler, trajectories
from ._domain import Domain, Problem
from ._files import Files
from ._instances import encode, generate
from ._model import Comparison, EpisodeProgress, Model, load
from ._monitor import Monitor
from ._search import Result, breadth_first, evaluate, solve
from ._train import Progress, train
from ._verify import Verdict, verify

__version__: str = _core.version

__all__ = [
    "Comparison",
    "Domain",
    "EpisodeProgress",
    "Error",
    "Files",
    "Model",
    "Monitor",
    "PairSampler",
    "Problem",
    "Progress",
    "Result",
    "Verdict",
    "breadth_first",
    "encode",
    "evaluate",
    "generate",
    "load",
    "solve",
    "train",
    "trajectories",
    "verify",
]
