"""What the Python examples share: learn from the rules, and compare that with blind search."""

import statistics
import sys

import crtr


def train_and_compare(domain: crtr.Domain) -> None:
    """Trains on one core for the minutes on the command line, and tests on new problems."""
    minutes = float(sys.argv[1]) if len(sys.argv) > 1 else 3
    model = crtr.train(domain, minutes=minutes, threads=1)
    problems = crtr.generate(domain, 20)
    # The shortener is off, since its work would not show in the nodes.
    learned = crtr.solve(domain, problems, model, shorten=0, threads=1)
    cheapest = crtr.solve(domain, problems, "none", shorten=0, threads=1)
    print("The first plan:", learned[0].moves)
    for name, results in [("learned", learned), ("blind", cheapest)]:
        solved = sum(result.status == "solved" for result in results)
        nodes = statistics.fmean(result.nodes for result in results)
        cost = statistics.fmean(result.cost for result in results)
        print(f"{name}: solved {solved} of {len(results)}, {nodes:.0f} nodes, cost {cost:.1f}")
