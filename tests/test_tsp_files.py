"""TSPLIB's forms, priced by the benchmark's own code and by TSPLIB's published lengths."""

import random

import pytest
from command import DATA, crtr, objects, refusal
from optimising_instances import Tour, read_tour

METRICS = [
    "EUC_2D",
    "EUC_3D",
    "MAN_2D",
    "MAN_3D",
    "MAX_2D",
    "MAX_3D",
    "CEIL_2D",
    "GEO",
    "ATT",
    "XRAY1",
    "XRAY2",
]
# Four cities, whose six distances are 1, 2, 4, 8, 16 and 32.
LISTINGS = {
    "FULL_MATRIX": "0 1 2 4\n1 0 8 16\n2 8 0 32\n4 16 32 0",
    "UPPER_ROW": "1 2 4\n8 16\n32",
    "LOWER_ROW": "1\n2 8\n4 16 32",
    "UPPER_DIAG_ROW": "0 1 2 4 0 8 16 0 32 0",
    "LOWER_DIAG_ROW": "0\n1 0 2\n8 0 4 16 32 0",
    "UPPER_COL": "1\n2 8\n4 16 32",
    "LOWER_COL": "1 2 4\n8 16\n32",
    "UPPER_DIAG_COL": "0\n1 0\n2 8 0\n4 16 32 0",
    "LOWER_DIAG_COL": "0 1 2 4\n0 8 16\n0 32\n0",
}
HEAD = "NAME: box\nTYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
BOX = HEAD + "1 0 0\n2 30 0\n3 30 40\n4 0 40\n"


def matrix(weights, form="FULL_MATRIX", kind="TSP", count=4):
    return (
        f"TYPE: {kind}\nDIMENSION: {count}\nEDGE_WEIGHT_TYPE: EXPLICIT\n"
        f"EDGE_WEIGHT_FORMAT: {form}\nEDGE_WEIGHT_SECTION\n{weights}\n"
    )


def judged(text, moves, status=0):
    [found] = objects("verify", "tsp", "--instance", text, "--moves", moves, status=status)
    return found


def check_random_tours(path, tours):
    plans = [random.sample(range(1, len(t.distances) + 1), len(t.distances)) for t in tours]
    text = "".join(" ".join(map(str, plan)) + "\n" for plan in plans)
    found = objects("verify", "tsp", path, "--plans", "-", stdin=text)
    assert [each["cost"] for each in found] == list(map(Tour.cost, tours, plans))
    return found


@pytest.mark.parametrize("metric", METRICS)
def test_each_distance_from_coordinates(metric, tmp_path):
    random.seed(metric)
    count, width = 60, 3 if metric.endswith("3D") or "XRAY" in metric else 2
    reach = 80 if metric == "GEO" else 180
    rows = [
        f"{city} {' '.join(f'{random.uniform(-reach, reach):.2f}' for _ in range(width))}\n"
        for city in range(1, count + 1)
    ]
    random.shuffle(rows)
    path = tmp_path / "a.tsp"
    path.write_text(
        f"DIMENSION: {count}\nEDGE_WEIGHT_TYPE: {metric}\nNODE_COORD_SECTION\n{''.join(rows)}"
    )
    check_random_tours(path, [read_tour(path)])


@pytest.mark.parametrize("form", LISTINGS)
def test_each_listing_of_a_matrix(form):
    text = matrix(LISTINGS[form], form) + "DISPLAY_DATA_SECTION\n1 0 0\n2 1 0\n3 1 1\n4 0 1\nEOF"
    costs = [judged(text, moves)["cost"] for moves in ("1 2 3 4", "1 2 4 3", "1 3 2 4")]
    assert costs == [1 + 8 + 32 + 4, 1 + 16 + 32 + 2, 2 + 8 + 16 + 4]


def test_one_way_and_real_weights():
    text = matrix("9999 0.1 2\n4 -1 0.2\n8 16 9999", kind="ATSP", count=3)
    assert judged(text, "2 3 1")["cost"] == 8.3
    assert judged(text, "3 2 1")["cost"] == 22


@pytest.mark.parametrize(
    "content",
    [
        BOX.replace(": ", " : ").replace("\n", " \r\n").encode("utf-16"),
        BOX.replace(" ", "\t").rstrip().encode("utf-8-sig"),
        BOX.lower().replace(": ", ":").encode() + b"eof\n\n",
        BOX.replace(": ", " ").replace("\n", "\n\n").replace("30", "+3.0e+01").encode(),
        BOX.replace("TSP", "TSP (remark)\nCOMMENT: 1\nCOMMENT: \xe9").encode("latin-1"),
        BOX.replace("DIMENSION: 4", "# 4 cities").replace("SECTION", "SECTION :").encode(),
        BOX.replace(" ", ",").encode(),
    ],
)
def test_a_file_as_people_save_it(content, tmp_path):
    (tmp_path / "a").write_bytes(content)
    [found] = objects("verify", "tsp", tmp_path / "a", "--moves", "1 3 2 4")
    assert (found["name"], found["cost"]) == ("box", 180)


@pytest.mark.parametrize(
    "moves",
    [
        "70 0 12 5",
        "12, 0, 70, 5, 12",
        "[5, 70,\n0, 12]",
        "NAME : 5.tour\nCOMMENT : Length 140\nTYPE : TOUR\nTOUR_SECTION\n0\n12\n5\n70\n-1\nEOF",
    ],
)
def test_a_tour_has_the_files_own_numbers(moves):
    assert judged(HEAD + "70 0 0\n0 30 0\n12 30 40\n5 0 40\n", moves)["cost"] == 140


@pytest.mark.parametrize(
    ("moves", "status", "cause"),
    [
        ("1 3 4 2", 0, ""),
        ("1 2 4 3", 0, ""),
        ("2 3 4 1", 1, "move 2: city 3 is not next to city 1"),
        ("1 3\n3 4", 1, ":2: move 3: city 3 was already visited, by move 2"),
        ("1 3 4", 1, "misses city 2"),
        ("0 1 2 3", 2, "move 1: '0' is not a city; their numbers go from 1 to 4"),
    ],
)
def test_a_tour_keeps_fixed_edges_and_visits_each_city_once(moves, status, cause):
    found = judged(BOX + "FIXED_EDGES_SECTION\n1 3\n-1\n", moves, status)
    assert cause in found.get("error", "")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (BOX.replace("TSP", "CVRP"), 2, "TYPE CVRP is not supported"),
        (BOX.replace("TSP", "SOP"), 2, "TYPE SOP is not supported"),
        (BOX.replace("TSP", "TOUR"), 2, "verify takes it"),
        (BOX.replace("EUC_2D", "SPECIAL"), 4, "SPECIAL"),
        (BOX.replace("EUC_2D", "EUC_3D"), 6, "3 coordinates"),
        (BOX.replace("EDGE_WEIGHT_TYPE", "COMMENT"), 5, "need an EDGE_WEIGHT_TYPE"),
        (BOX.replace("DIMENSION", "DIMENSON"), 3, "did you mean DIMENSION"),
        (BOX.replace("NAME: box", "SCALE: 10"), 1, "'SCALE' is not a keyword"),
        (BOX.replace("N: 4", "N: 5"), 9, "the cities end after 4"),
        (BOX.replace("N: 4", "N: 3"), 9, "one city more"),
        (BOX.replace("3 30 40", "2 30 40"), 8, "city 2 is already on line 7"),
        (BOX.replace("3 30 40", "3 30,5 40"), 8, "'30,5' is not a number"),
        (BOX.replace("3 30 40", "3 nan 40"), 8, "'nan' is not a number"),
        (BOX.replace("3 30 40", "3 30"), 8, "has 2 numbers"),
        (BOX.replace("3 30 40", "3 1e10 40"), 8, "over the limit"),
        (BOX + "DEMAND_SECTION\n1 0\n", 10, "vehicle routing"),
        (BOX + "FIXED_EDGES_SECTION\n1 2\n2 3\n-1\n", 12, "chains are not supported"),
        (BOX + "FIXED_EDGES_SECTION\n1 9\n-1\n", 11, "names city 9"),
        ("1 0 0\n2 3 4\n", 1, "NODE_COORD_SECTION"),
        (matrix(LISTINGS["UPPER_ROW"]), 8, "has 16 weights, and there are 6"),
        (matrix(LISTINGS["FULL_MATRIX"], "UPPER_ROW"), 7, "has 6 weights, and there are 16"),
        (matrix("1 2 4\n8 -16\n32", "UPPER_ROW"), 7, "from city 2 to city 4"),
        (matrix("0 1\n2 0", count=2), 7, "TYPE: ATSP"),
    ],
)
def test_a_bad_file_gets_its_line_and_the_cause(text, line, cause):
    error = refusal("verify", "tsp", "--instance", text, "--moves", "1")
    assert f"--instance:{line}: " in error and cause in error


def test_a_bad_instance_does_not_stop_the_next():
    text = BOX.replace("30 40", "x 40") + BOX + "EOF\n" + BOX.replace("30", "3")
    found = objects("verify", "tsp", "--instance", text, "--moves", "1 2 3 4\n" * 3, status=2)
    assert [each["cost"] for each in found] == [0, 140, 86]


def test_generated_cities_read_back(tmp_path):
    crtr("generate", "tsp:cities=1-30", "--count", 60, "--out", tmp_path / "all")
    tours = []
    for part in (tmp_path / "all").read_text().split("; ")[1:]:
        (tmp_path / "one").write_text(part.partition("\n")[2])
        tours.append(read_tour(tmp_path / "one"))
    assert {tour.kind for tour in tours} == {"EUC_2D", "EXPLICIT"}
    check_random_tours(tmp_path / "all", tours)


@pytest.mark.skipif(not (DATA / "tsp").exists(), reason="TSPLIB is absent")
def test_public_files():
    in_order = " ".join(map(str, range(1, 443)))
    [found] = objects("verify", "tsp", DATA / "tsp/pcb442.tsp", "--moves", in_order)
    assert found["cost"] == 221440  # As TSPLIB's own document gives it.
    for path in (DATA / "tsp").glob("*.tsp"):
        if path.stat().st_size < 10_000 or path.stem == "si175":
            assert check_random_tours(path, [read_tour(path)])[0]["name"] == path.stem
