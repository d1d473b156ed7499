import csv
import html
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from command import ROOT, TINY, crtr, objects, refusal, settings

BROWSER = shutil.which("chromium") or shutil.which("google-chrome")
AWKWARD_NAME = '=<img src=x onerror="document.title=1"><!--<script>'
EASY_DOMAINS = ["sokoban:size=6,boxes=1", "cube:scramble=1", "npuzzle:size=3,walk=30",
                "lightsout:size=3", "digitjumper:size=6"]  # fmt: skip

# Uses the page as a reader would, and leaves what it saw in the title.
VISIT = """<script>
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const changes = (figure, act) => {
  const before = figure.querySelector("svg").innerHTML;
  act(figure);
  return figure.querySelector("svg").innerHTML !== before;
};
const byTime = (figure) => {
  figure.querySelector("select").value = "time";
  figure.querySelector("select").dispatchEvent(new Event("change"));
};
window.onload = () => document.title = JSON.stringify({
  drawn: all("img").filter((image) => image.naturalWidth > 0).length,
  labels: all("svg text").map((label) => label.textContent),
  images: all("img").length,
  cells: all("td").map((cell) => cell.textContent),
  broken: all("svg").filter((chart) => /NaN|undefined/.test(chart.innerHTML)).length,
  stepped: all("section").map((section) => all(".replay", section)
    .map((figure) => changes(figure, () => all("button", figure)[1].click()))),
  recoloured: all(".scatter").map((figure) => changes(figure, byTime)),
  links: all("a").map((link) => decodeURIComponent(link.getAttribute("href"))),
});
</script>"""


def visit(page):
    if not BROWSER:
        pytest.skip("Chromium is not installed")
    probe = page.with_name("visit.html")
    probe.write_text(page.read_text().replace("</body>", VISIT + "</body>"))
    command = [BROWSER, "--headless", "--no-sandbox", "--disable-background-networking",
               f"--user-data-dir={page}.profile", "--dump-dom", probe.as_uri()]  # fmt: skip
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom, re.S)[1]))


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def sections(page):
    """What the page draws, once it is known that each figure is explained."""
    data = re.search('type="application/json">(.*?)</script>', page.read_text(), re.S)[1]
    found = json.loads(data)["sections"]
    assert all(each["explanation"] for part in found for each in part["charts"] + part["replays"])
    return found


def test_the_page_speaks_of_the_users_own_files_and_labels(tmp_path):
    puzzle = {"actions": [[1, 2, 0], [1, 0, 2]], "goal": ["red", "green", "blue"]}
    (tmp_path / "flags.json").write_text(json.dumps(puzzle))
    np.save(tmp_path / "door.npy", np.random.default_rng(0).normal(size=(5, 9, 3)).cumsum(1))
    runs = {"flags": [f"perm:{tmp_path}/flags.json"], "door": ["--data", tmp_path / "door.npy"]}
    for name, subject in runs.items():
        crtr("train", *subject, "--steps", 2, "--out", tmp_path / name, *TINY)
        (tmp_path / name / "source.txt").unlink(missing_ok=True)
    crtr("report", *(tmp_path / name for name in runs), "--out", tmp_path / "report.html")
    flags, door = sections(tmp_path / "report.html")
    assert (flags["title"], door["title"]) == ("flags", "door")
    replay = flags["replays"][0]
    assert [replay["labels"][cell] for cell in replay["frames"][-1]] == puzzle["goal"]
    assert "100%" in visit(tmp_path / "report.html")["cells"]


def test_the_page_replays_every_domain_and_keeps_names_as_text(tmp_path, puzzle_run):
    runs = [shutil.copytree(puzzle_run, tmp_path / AWKWARD_NAME)]
    for domain in EASY_DOMAINS:
        runs.append(tmp_path / domain)
        crtr("train", domain, "--learner", "crtr", "--steps", 2, "--out", runs[-1], *TINY)
    crtr("report", *runs, "--count", 4, "--out", tmp_path / "report.html")
    [table] = (tmp_path / "report-csv").glob("npuzzle*-training.csv")
    assert rows(table)[0]["run"] == "'" + AWKWARD_NAME

    seen = visit(tmp_path / "report.html")
    assert (seen["images"], seen["broken"]) == (0, 0)
    assert AWKWARD_NAME in seen["cells"]
    assert [set(section) for section in seen["stepped"]] == [{True}] * 5
    assert seen["recoloured"] == [True] * 6
    assert {tmp_path / link for link in seen["links"]} == set((tmp_path / "report-csv").iterdir())


def test_seeds_share_a_curve_with_an_interval(tmp_path):
    rates = []
    options = ["--count", 30, "--budget", 20]
    for seed in range(3):
        folder = tmp_path / str(seed)
        crtr("train", "digitjumper:size=8", "--steps", 2, "--seed", seed, "--out", folder, *TINY)
        [figures] = objects(
            "eval", "--model", folder, "--search", "bestfs", *options, status=(0, 1)
        )
        rates.append(figures["solved"]["20"])
    crtr("report", *(tmp_path / name for name in "012"), *options, "--out", tmp_path / "r.html")
    [curve] = (tmp_path / "r-csv").glob("*solve-rate*")
    last = rows(curve)[-1]
    low = np.mean(rates) - 4.303 * np.std(rates, ddof=1) / np.sqrt(3)
    assert float(last["solved"]) == pytest.approx(np.mean(rates), abs=1e-5)
    assert float(last["low"]) == pytest.approx(max(low, 0), abs=1e-4)


def test_demo_compares_the_learners_and_writes_its_report(tmp_path):
    output = crtr("demo", "--minutes", 0.1, "--out", tmp_path).stdout
    [table] = (tmp_path / "report-csv").glob("*-solving.csv")
    for row in rows(table):
        run = re.escape(row["run"])
        assert re.search(rf"^{run} +\S+ +{float(row['solved']):.3f}$", output, re.M)
    level, moves = re.search(r"\n(#[^a-z]+#)\n\n(\w+)\n", output).groups()
    assert objects("verify", "sokoban", "--instance", level, "--moves", moves)[0]["valid"]


@pytest.fixture(scope="module")
def reproduce(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reproduce")
    np.save(folder / "door.npy", np.random.default_rng(0).normal(size=(5, 9, 3)).cumsum(1))

    def at_a_tiny_size(name):
        return crtr("reproduce", name, "--steps", 2, "--count", 3, "--budget", 20, "--out", folder,
                    "--threads", 1, "--data", folder / "door.npy", *TINY)  # fmt: skip

    at_a_tiny_size.folder = folder
    return at_a_tiny_size


@pytest.mark.parametrize(
    "path", sorted((ROOT / "experiments").glob("*.toml")), ids=lambda p: p.stem
)
def test_every_experiment_runs(reproduce, path):
    reproduce(path.stem)
    tables = [rows(table) for table in (reproduce.folder / f"{path.stem}-csv").iterdir()]
    assert tables
    assert all(tables)
    assert sections(reproduce.folder / f"{path.stem}.html")
    assert path.stem in crtr("reproduce").stdout


def test_finished_runs_are_skipped_and_published_figures_shown(reproduce):
    reproduce("robots")
    again = reproduce("robots").stderr
    assert (again.count("finished earlier"), again.count("loss")) == (2, 0)
    table = rows(reproduce.folder / "robots-csv/door-npy-training.csv")
    assert [(row["run"], row["published"]) for row in table] == [("crtr", "0.92"), ("crl", "0.79")]


def test_the_paper_recipe_has_the_papers_sizes(tmp_path):
    crtr("reproduce", "direction", "--recipe", "paper", "--steps", 1, "--count", 1, "--budget", 5,
         "--out", tmp_path, *settings(validation_count=1, validation_budget=5))  # fmt: skip
    networks = [objects("info", run)[0]["architecture"] for run in (tmp_path / "runs").iterdir()]
    assert [(each["width"], each["depth"], each["outputs"]) for each in networks] == [
        (512, 8, 64)
    ] * 3


def test_a_faulty_experiment_is_refused_before_any_training(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('domains = ["cube"]\n[grid]\nrepetition = [2, 7]\n')
    assert "repetition=7" in refusal("reproduce", path, "--out", tmp_path)
    assert not (tmp_path / "runs").exists()
    path.write_text('domains = ["cube"]\n[[trial]]\nbugdet = 5\n')
    assert "mine.toml:3: unknown key 'bugdet'" in refusal("reproduce", path, "--out", tmp_path)
