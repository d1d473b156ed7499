"""Job shops in each usual form, priced by the benchmark's own code."""

import json
import random
import subprocess

import pytest
from command import DATA, PROGRAM, crtr, objects, refusal
from optimising_instances import Shop, read_shop

TAILLARDS_HEADER = "Nb of jobs, Nb of Machines, Time seed, Machine seed, Upper bound, Lower bound"


def random_shop(jobs, machines, seed=0):
    rng = random.Random(seed)
    routes = [rng.sample(range(machines), machines) for _ in range(jobs)]
    return Shop(machines, [[(m, rng.randint(1, 99)) for m in route] for route in routes])


def random_plan(shop, seed=0):
    plan = [number for number, job in enumerate(shop.jobs) for _ in job]
    random.Random(seed).shuffle(plan)
    return plan


def lines(rows, gap=" "):
    return "".join(gap.join(map(str, row)) + "\n" for row in rows)


def sizes(shop):
    return [len(shop.jobs), shop.machines]


def pairs(shop, first=0):
    return [[number for m, d in job for number in (m + first, d)] for job in shop.jobs]


def standard(shop, first=0, gap=" "):
    return lines([sizes(shop), *pairs(shop, first)], gap)


def times(shop):
    return lines([d for _, d in job] for job in shop.jobs)


def machines(shop, first=1):
    return lines([m + first for m, _ in job] for job in shop.jobs)


def taillards(shop):
    header = lines([[TAILLARDS_HEADER], [*sizes(shop), 840612802, 398197754, 999, 900]])
    return f"{header}Times\n{times(shop)}Machines\n{machines(shop)}"


def wrapped(shop, width):
    rows = [row[i : i + width] for row in pairs(shop) for i in range(0, len(row), width)]
    return lines([sizes(shop), *rows])


FORMS = {
    "standard": standard,
    "from 1": lambda shop: standard(shop, first=1),
    "comments": lambda shop: "# 7 7\nA shop\n" + standard(shop).replace("\n", " # 1\n\n// 2\n"),
    "tabs": lambda shop: standard(shop, gap="\t"),
    "commas": lambda shop: standard(shop, gap=","),
    "semicolons": lambda shop: standard(shop, gap=";"),
    "padded": lambda shop: lines([sizes(shop), *([*row, -1, -1] for row in pairs(shop))]),
    "counted": lambda shop: lines([sizes(shop), *([len(r) // 2, *r] for r in pairs(shop))]),
    "two lines a job": lambda shop: wrapped(shop, shop.machines),
    "a pair a line": lambda shop: wrapped(shop, 2),
    "taillard": taillards,
    "no words": lambda shop: lines([sizes(shop)]) + times(shop) + "\n" + machines(shop),
    "no words from 0": lambda shop: lines([sizes(shop)]) + times(shop) + machines(shop, 0),
    "no sizes": lambda shop: f"Times\n{times(shop)}Machines\n{machines(shop)}",
    "bare": lambda shop: times(shop) + machines(shop),
    "machines first": lambda shop: (
        f"{lines([sizes(shop)])}MACHINES:\n{machines(shop)}Processing times :\n{times(shop)}"
    ),
}


def verified(folder, content, shops, domain="jobshop"):
    """Checks the cost of a random plan for each shop, and returns the names."""
    (folder / "shop.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    plans = [random_plan(shop) for shop in shops]
    found = objects("verify", domain, folder / "shop.txt", "--plans", "-", stdin=lines(plans))
    assert [each["cost"] for each in found] == list(map(Shop.cost, shops, plans))
    return [each["name"] for each in found]


@pytest.mark.parametrize("size", [(6, 6), (4, 3), (2, 7), (9, 4)])
@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_the_same_shop(form, size, tmp_path):
    shop = random_shop(*size)
    assert verified(tmp_path, FORMS[form](shop), [shop]) == ["shop"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows(encoding, tmp_path):
    shop = random_shop(3, 4)
    verified(tmp_path, taillards(shop).replace("\n", "\r\n").rstrip().encode(encoding), [shop])


def test_jobs_may_differ_in_length_and_return_to_a_machine(tmp_path):
    shop = Shop(4, [[(0, 5), (2, 0), (0, 7), (1, 2), (0, 1)], [(2, 9)], [(1, 3), (2, 4)]])
    verified(tmp_path, standard(shop), [shop])


def test_a_file_may_hold_many(tmp_path):
    shops = [random_shop(3, 4), random_shop(5, 2, 1), random_shop(4, 6, 2)]
    rule = " +++++++++++\n"
    library = "These are 3 instances.\nManagement Science 34, 391-401.\n" + "".join(
        f"{rule}\n instance s{i}\n\n{rule} Someone's 3x4 instance (Table 1)\n{standard(shop)}"
        for i, shop in enumerate(shops)
    )
    assert verified(tmp_path, library + " ++++ EOF ++++\n", shops) == ["s0", "s1", "s2"]
    for form in ("standard", "taillard", "no words", "no sizes"):
        assert verified(tmp_path, "".join(map(FORMS[form], shops)), shops) == ["1", "2", "3"]


def test_an_ambiguous_file_names_the_option_that_settles_it(tmp_path):
    text = "2 2\n1 2\n2 1\n2 1\n1 2\n"
    error = refusal("verify", "jobshop", "--instance", text, "--moves", "0")
    assert "jobshop:format=standard or jobshop:format=taillard" in error
    as_pairs = Shop(2, [[(0, 2), (1, 1)], [(1, 1), (0, 2)]])
    as_matrices = Shop(2, [[(1, 1), (0, 2)], [(0, 2), (1, 1)]])
    verified(tmp_path, text, [as_pairs], "jobshop:format=standard")
    verified(tmp_path, text, [as_matrices], "jobshop:format=taillard")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("2 2\n0 5 1 6\n1 7 0", 3, "job 1 has 3 numbers"),
        ("2 2\n0 5 1 6\n1 7 O 8", 3, "'O' is not a number"),
        ("2 2\n0 5 1 6\n1 7,5 0 8,5", 3, "'7,5' is not a number"),
        ("2 2\n0 5 1 6\n1 7.5 0 8", 3, "whole number from 0 up, not 7.5"),
        ("2 2\n0 5 1 -6\n1 7 0 8", 2, "not -6"),
        ("2 2\n0 5 1 6\n1 7 3 8", 3, "job 1 visits machine 3"),
        ("2 2\n0 5 1 6\n2 7 0 8", 3, "both a machine 0 and a machine 2"),
        ("3 2\n0 5 1 6\n1 7 0 8", 1, "3 jobs, and 2 lines"),
        ("2 2\n0 5 1 6\n1 7 0 8\n1 7 0 8", 4, "2 jobs, and 3 lines"),
        ("0 5 1 6 2 1 3 1\n1 7 0 8 2 1 3 1", 1, "expected the numbers of jobs"),
        ("3 3x\n2 3 1 2 0 2\n2 3 1 2 0 2\n2 3 1 2 0 2", 3, "has 6 numbers, for 3 machines"),
        ("2 3\nTimes\n5 6 7\n8 9\nMachines\n1 2 3\n3 2 1", 4, "2 numbers, for 3 machines"),
        ("2 3\nTimes\n5 6 7\n8 9 4\nMachines\n1 2 3", 6, "1 line, for 2 jobs"),
        ("2 2 1.5\n2 1 1 5 2 1 3 2 4\n1 1 2 6", 1, "flexible job shop"),
        ("2 2\n1 1 1 5\n1 2 1 6 2 2", 1, "flexible job shop"),
        ("3 2 1 2 3\nprocessing times :\n5 6 7\n8 9 4", 1, "flow shop"),
        ("NAME: a\nNODE_COORD_SECTION\n1 1 1\n1 0 5", 2, "for the domain tsp"),
    ],
)
def test_a_bad_file_gets_its_line_and_the_cause(text, line, cause):
    error = refusal("verify", "jobshop", "--instance", text, "--moves", "0")
    assert f"--instance:{line}: " in error and cause in error


@pytest.mark.parametrize(
    ("moves", "status", "cause"),
    [
        ("0 1\n0 0", 1, ":2: move 4: job 0 is already finished"),
        ("0 1 0", 1, "only 1 of job 1's 2"),
        ("", 1, "places 0 of 4 operations"),
        ("1 2 1 2", 2, "move 2: '2' is not a job; they are numbered from 0 to 1"),
    ],
)
def test_a_wrong_plan_is_told_its_move(moves, status, cause):
    shop = "2 2\n0 5 1 6\n1 7 0 8"
    [found] = objects("verify", "jobshop", "--instance", shop, "--moves", moves, status=status)
    assert cause in found["error"]


def test_generated_shops_read_back(tmp_path):
    text = crtr("generate", "jobshop:jobs=1-6,machines=1-5", "--count", 40).stdout
    shops = []
    for part in text.split("; ")[1:]:
        (tmp_path / "one").write_text(part.partition("\n")[2])
        shops.append(read_shop(tmp_path / "one"))
    assert {len(shop.jobs) for shop in shops} == set(range(1, 7))
    assert verified(tmp_path, text, shops) == [str(number) for number in range(1, 41)]


def test_a_shop_is_answered_while_its_pipe_stays_open():
    command = [PROGRAM, "solve", "jobshop", "-", "--json", "--model", "none", "--seconds", "0.1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as run:
        for shop in (random_shop(3, 3), random_shop(4, 2)):
            print(standard(shop), end="", file=run.stdin, flush=True)
            result = json.loads(run.stdout.readline())
            assert shop.cost(list(map(int, result["moves"].split()))) == result["cost"]


@pytest.mark.skipif(not (DATA / "jobshop").exists(), reason="the public job shops are absent")
def test_a_folder_of_public_shops():
    names = sorted(json.loads((DATA / "jobshop/best-known.json").read_text()))
    shops = [read_shop(DATA / "jobshop" / name) for name in names]
    plans = list(map(random_plan, shops))
    found = objects("verify", "jobshop", DATA / "jobshop", "--plans", "-", stdin=lines(plans))
    assert [each["name"] for each in found] == names
    assert [each["cost"] for each in found] == list(map(Shop.cost, shops, plans))
