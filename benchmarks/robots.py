"""Measures the tables of docs/progress.md and docs/video.md, as means over three splits."""

import argparse
import warnings
from typing import Any

import numpy as np
import torch
from robots_daily import print_daily_figures
from robots_figures import DATA, Array, Figures, auroc, smoothed, split, standardised, with_time
from robots_generated import FAMILIES, generated_figures
from robots_real import STATES, VIDEOS, state_figures, video_figures

import crtr

SETS = {
    "door": "adroit-door-human.hdf5",
    "g1": "lerobot-v21-g1",
    "pusht": "pusht",
    "pick-place": "metaworld/pick-place-v3.npz",
    "door-open": "metaworld/door-open-v3.npz",
    "peg-insert": "metaworld/peg-insert-side-v3.npz",
}
CLEAN = 100  # Meta-World's first episodes, of which 70 are trained on.


def regress_time(seen: list[Array], unseen: list[Array], seed: int) -> list[Array]:
    """Two layers of 64, with input noise of 0.2."""
    torch.manual_seed(seed)
    steps = torch.tensor(np.concatenate(seen))
    times = torch.cat([torch.linspace(0, 1, len(episode)) for episode in seen])
    nn = torch.nn
    network = nn.Sequential(
        nn.Linear(steps.shape[1], 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, 1)
    )
    optimiser = torch.optim.Adam(network.parameters(), 3e-3)
    for step in range(3000):
        optimiser.param_groups[0]["lr"] = 3e-3 * (1 - step / 3000)
        rows = torch.randint(len(steps), (256,))
        guess = network(steps[rows] + 0.2 * torch.randn(256, steps.shape[1]))[:, 0]
        optimiser.zero_grad()
        (guess - times[rows]).square().mean().backward()
        optimiser.step()
    return [network(torch.tensor(episode))[:, 0].detach().numpy() for episode in unseen]


def order_figures(model: crtr.Model, episodes: list[Array], seed: int) -> Figures:
    seen, unseen = split(model, len(episodes))
    own = crtr.evaluate(model, data=episodes)
    scaled = standardised(episodes, seen)
    regressed = regress_time([scaled[i] for i in seen], [scaled[i] for i in unseen], seed)
    length = float(np.median([len(episodes[i]) for i in seen]))
    return {
        "progress": with_time([model.progress(episodes[i]) for i in unseen]),
        "unsmoothed": own["unsmoothed_spearman"],
        "ridge": own["ridge_spearman"],
        "nearest": own["nearest_spearman"],
        "network": with_time(regressed),
        "network, smoothed": with_time([smoothed(curve, length) for curve in regressed]),
        "backwards": with_time([model.progress(episodes[i][::-1]) for i in unseen]),
        "told the end": own["spearman"],
        "false alarms": float(np.mean([model.assess(episodes[i]).success < 0.5 for i in unseen])),
    }


def nearness_to_ends(episodes: list[Array], seen: list[int], judged: list[int]) -> Array:
    """An episode's own end does not count."""
    ends = np.array([episode[-1] for episode in standardised(episodes, seen)])
    gaps = np.linalg.norm(ends[:, None] - ends, axis=2) + np.diag(np.full(len(ends), np.inf))
    return np.asarray(-gaps[np.ix_(judged, seen)].min(1))


def stillness(episode: Array, reach: int) -> Array:
    steps = np.arange(len(episode))
    before, after = np.maximum(steps - reach, 0), np.minimum(steps + reach, steps[-1])
    return np.asarray(-np.linalg.norm(episode[after] - episode[before], axis=1) / (after - before))


def label_figures(model: crtr.Model, episodes: list[Array], labels: Any) -> Figures:
    """On every episode that the model did not learn from."""
    seen, _ = split(model, CLEAN)
    rest = [i for i in range(len(episodes)) if i not in seen]
    judged = [model.assess(episodes[i]) for i in rest]
    success = labels["success"][rest]
    by_episode = np.split(labels["stalled"], np.cumsum(labels["episode_length"]))
    stalled = np.concatenate([by_episode[i] for i in rest])
    clean = (labels["kind"][rest] == "clean")[success]
    return {
        "failed": auroc([each.success for each in judged], success),
        "failed, nearest end": auroc(nearness_to_ends(episodes, seen, rest), success),
        "stalled": auroc(np.concatenate([each.idle for each in judged]), stalled),
        "stalled, speed": max(
            auroc(np.concatenate([stillness(episodes[i], reach) for i in rest]), stalled)
            for reach in (1, 3, 5, 10, 15)
        ),
        "sloppy": auroc(np.array([each.quality for each in judged])[success], clean),
        "sloppy, length": auroc(np.array([-len(episodes[i]) for i in rest])[success], clean),
        "right at a half": float(np.mean([each.success >= 0.5 for each in judged] == success)),
    }


def unlabelled_figures(model: crtr.Model, episodes: list[Array], success: Array) -> Figures:
    seen, _ = split(model, len(episodes))
    everything = list(range(len(episodes)))
    return {
        "unlabelled": auroc([model.assess(episode).success for episode in episodes], success),
        "unlabelled, nearest end": auroc(nearness_to_ends(episodes, seen, everything), success),
    }


def measure(name: str, seed: int, settings: dict[str, Any], unlabelled: bool) -> Figures:
    options = {"seed": seed, "threads": 1} | settings
    if name in FAMILIES:
        return generated_figures(name, options)
    if name not in SETS:
        return (state_figures if name in STATES else video_figures)(name, options)
    episodes = crtr.trajectories(crtr.Files(DATA / SETS[name]))
    if not SETS[name].endswith(".npz"):
        return order_figures(crtr.train(data=episodes, **options), episodes, seed)
    labels = np.load(DATA / SETS[name])
    model = crtr.train(data=episodes[:CLEAN], holdout=0.3, **options)
    figures = order_figures(model, episodes[:CLEAN], seed) | label_figures(model, episodes, labels)
    if unlabelled:
        model = crtr.train(data=episodes, **options)
        figures |= unlabelled_figures(model, episodes, labels["success"])
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run robots", description=__doc__)
    names = [*SETS, *STATES, *VIDEOS, *FAMILIES]
    parser.add_argument("sets", nargs="*", choices=names, help="default: all")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", dest="settings")
    parser.add_argument("--splits", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--successes-only", action="store_true", help="skip the unlabelled runs")
    parser.add_argument("--daily", action="store_true", help="measure time and memory instead")
    arguments = parser.parse_args()
    settings = dict(text.split("=", 1) for text in arguments.settings)
    torch.set_num_threads(1)
    warnings.filterwarnings("ignore", "a baseline wins|training left out|left out 7")
    if arguments.daily:
        print_daily_figures()
        return
    for name in arguments.sets or names:
        runs = [
            measure(name, seed, settings, not arguments.successes_only)
            for seed in range(arguments.first_seed, arguments.first_seed + arguments.splits)
        ]
        means = [f"{key} {np.mean([run[key] for run in runs]):.3f}" for key in runs[0]]
        print(f"{name}: {'; '.join(means)}", flush=True)


if __name__ == "__main__":
    main()
