"""The figures of real arms, from their states and from video."""

from pathlib import Path
from typing import Any

import numpy as np
from robots_figures import DATA, ROOT, Array, Figures, smoothed, split, standardised, with_time
from robots_scenes import with_scenes

import crtr

# Model-labelled from the videos: four do the task backwards, and in the last the can falls over.
G1_BAD = (2, 8, 15, 19, 64)
STATES = {"piper": ("piper", ()), "g1-states": ("lerobot-v21-g1", G1_BAD)}
VIDEOS = ("g1-video", "g1-scenes")


def there_and_back(episode: Array, share: float, rng: np.random.Generator) -> Array:
    """It comes back at another pace and a little to the side, as a real arm would."""
    there = episode[: round(share * len(episode))]
    back = np.linspace(len(there) - 1, 0, round(len(there) * rng.uniform(0.7, 1.4)))
    aside = np.outer(np.sin(np.linspace(0, np.pi, len(back))), rng.normal(0, 0.1 * episode.std(0)))
    return np.concatenate([there, there[back.round().astype(int)] + aside])


def standing(episode: Array, rng: np.random.Generator) -> Array:
    return np.asarray(episode[0] + rng.normal(0, 0.01 * episode.std(0), episode.shape))


def state_figures(name: str, options: dict[str, Any]) -> Figures:
    """Of all episodes, as a user who cleans a data set would judge them."""
    folder, bad = STATES[name]
    episodes = crtr.trajectories(crtr.Files(DATA / folder))
    model = crtr.train(data=DATA / folder, **options)
    judged = [model.assess(episode) for episode in episodes]
    good = [i for i in range(len(episodes)) if i not in bad]
    rng = np.random.default_rng(0)
    turned = [there_and_back(episodes[i], share, rng) for i in good for share in (0.25, 0.5, 0.75)]
    return {
        "progress": with_time(
            [judged[i].progress for i in split(model, len(episodes))[1] if i in good]
        ),
        "highest first step": max(float(each.progress[0]) for each in judged),
        "good that reach 0.7": float(np.mean([judged[i].progress[-1] >= 0.7 for i in good])),
        "good called failures": float(np.mean([judged[i].success < 0.5 for i in good])),
        "good called doubtful": float(np.mean([judged[i].quality < 0.5 for i in good])),
        "bad called failures": sum(judged[i].success < 0.5 for i in bad),
        "still that succeed": sum(model.assess(standing(x, rng)).success >= 0.5 for x in episodes),
        "there and back that succeed": sum(model.assess(x).success >= 0.5 for x in turned),
    }


def ridge_on_time(seen: list[Array], unseen: list[Array]) -> list[Array]:
    """With the penalty that does best on a fifth of the training episodes."""

    def fitted(episodes: list[Array], penalty: float) -> Array:
        steps = np.concatenate([episode[::10] for episode in episodes])
        times = np.concatenate([np.linspace(-1, 1, len(episode))[::10] for episode in episodes])
        normal = steps.T @ steps + penalty * np.eye(steps.shape[1], dtype=np.float32)
        return np.asarray(np.linalg.solve(normal, steps.T @ times))

    def score(penalty: float) -> float:
        weights = fitted([x for i, x in enumerate(seen) if i % 5], penalty)
        return with_time([episode @ weights for episode in seen[::5]])

    weights = fitted(seen, max((100.0, 1000.0, 10000.0), key=score))
    return [episode @ weights for episode in unseen]


def mean_error(curves: list[Array]) -> float:
    """From the share of the episode that has gone. A curve that only creeps up does badly here."""
    return float(np.mean([np.abs(each - np.linspace(0, 1, len(each))).mean() for each in curves]))


def video_folder(name: str) -> Path:
    source = DATA / "g1-video"
    return source if name == "g1-video" else with_scenes(source, ROOT / "build/robots" / name)


def video_figures(name: str, options: dict[str, Any]) -> Figures:
    files = crtr.Files(video_folder(name))
    about = files.info()
    ids = [i for i in range(about["episodes"] + len(about["lost"])) if str(i) not in about["lost"]]
    episodes = crtr.trajectories(files)
    model = crtr.train(data=files, **options)
    judged = [model.assess(episode) for episode in episodes]
    good = [i for i, number in enumerate(ids) if number not in G1_BAD]
    seen, held_out = split(model, len(episodes))
    unseen = [i for i in held_out if i in good]
    own = crtr.evaluate(model, data=[episodes[i] for i in unseen])
    scaled = standardised(episodes, seen)
    regressed = ridge_on_time([scaled[i] for i in seen], [scaled[i] for i in unseen])
    worst = np.argsort([each.quality for each in judged])[:7]
    return {
        "progress": with_time([judged[i].progress for i in unseen]),
        "progress, with the bad": with_time([judged[i].progress for i in held_out]),
        "error": mean_error([judged[i].progress for i in unseen]),
        "unsmoothed": own["unsmoothed_spearman"],
        "told the end": own["spearman"],
        "ridge": with_time(regressed),
        "ridge, smoothed": with_time([smoothed(curve, about["median"]) for curve in regressed]),
        "ridge's error": mean_error([(curve + 1) / 2 for curve in regressed]),
        "bad among the worst seven": sum(ids[i] in G1_BAD for i in worst),
        "good called failures": float(np.mean([judged[i].success < 0.5 for i in good])),
    }
