"""Random small PDDL tasks, and what they mean, worked out with sets and no shortcuts.

A formula is a tuple that starts with its keyword or predicate, as PDDL writes it.
"""

import itertools
import random

ARITIES = {"flag": 0, "mark": 1, "lit": 1, "at": 2, "kind": 1, "link": 2, "reach": 1}
CHANGING = ["flag", "mark", "lit", "at"]
GIVEN = [*CHANGING, "kind", "link"]
REACH = ("or", ("mark", "?a"), ("exists", "?b", ("and", ("reach", "?b"), ("link", "?b", "?a"))))


def text(formula):
    if isinstance(formula, str):
        return formula
    if formula[0] in ("forall", "exists"):
        return f"({formula[0]} ({formula[1]}) {text(formula[2])})"
    return f"({' '.join(map(text, formula))})"


def ground(atom, binding):
    return tuple(binding.get(word, word) for word in atom)


class Task:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        # With nine objects, a state holds a number for a place, and not a bit for each.
        self.objects = ["home", *(f"o{n}" for n in range(rng.choice([2, 3, 9])))]
        self.actions = {f"act{n}": self.action() for n in range(3)}
        self.actions["go"] = (
            ["?x", "?y"],
            ("at", "home", "?x"),
            ("and", ("not", ("at", "home", "?x")), ("at", "home", "?y")),
        )
        named = self.objects[:3]
        self.start = frozenset(self.atom(named, GIVEN) for _ in range(7)) | {("at", "home", "o0")}
        self.goal = ("and", self.atom(named, CHANGING), self.condition(named, 2))
        if seed % 2 == 0:
            self.goal = self.goal_of_a_walk()

    def goal_of_a_walk(self):
        """What a few random steps changed. A goal drawn blindly is seldom far and reachable."""
        state = self.start
        for _ in range(4):
            children = self.children(state)
            state = children[self.rng.choice(sorted(children))] if children else state
        gone = [("not", atom) for atom in sorted(self.start - state)]
        return ("and", *sorted(state - self.start), *gone)

    def atom(self, terms, predicates):
        name = self.rng.choice(predicates)
        return (name, *self.rng.choices([*terms, "home"], k=ARITIES[name]))

    def condition(self, terms, depth):
        kind = self.rng.choice(
            ["atom"] * 3 + ["not", "and", "or", "imply", "exists", "forall", "="]
        )
        if depth == 0 or kind == "atom":
            return self.atom(terms, list(ARITIES))
        if kind == "=":
            return ("=", *self.rng.choices([*terms, "home"], k=2))
        if kind in ("exists", "forall"):
            return (kind, f"?v{depth}", self.condition([*terms, f"?v{depth}"], depth - 1))
        return (kind, *(self.condition(terms, depth - 1) for _ in range(1 if kind == "not" else 2)))

    def effect(self, terms):
        kind = self.rng.choice(["add", "add", "add", "not", "not", "when", "forall"])
        if kind == "when":
            return ("when", self.condition(terms, 1), self.effect(terms))
        if kind == "forall" and "?e" not in terms:
            return ("forall", "?e", self.effect([*terms, "?e"]))
        atom = self.atom(terms, CHANGING)
        return ("not", atom) if kind == "not" else atom

    def action(self):
        terms = ["?x", "?y"][: self.rng.randint(0, 2)]
        needs = ("and", self.atom(terms, GIVEN), self.condition(terms, 2))
        return terms, needs, ("and", *(self.effect(terms) for _ in range(2)))

    def domain_text(self):
        predicates = [(name, *["?a", "?b"][:arity]) for name, arity in ARITIES.items()]
        actions = [
            f"(:action {name} :parameters ({' '.join(terms)}) "
            f":precondition {text(needs)} :effect {text(effect)})"
            for name, (terms, needs, effect) in self.actions.items()
        ]
        return (
            f"(define (domain d) (:constants home) {text((':predicates', *predicates))} "
            f"(:derived (reach ?a) {text(REACH)}) {' '.join(actions)})"
        )

    def task_text(self):
        return (
            f"(define (problem p) (:domain d) (:objects {' '.join(self.objects[1:])}) "
            f"{text((':init', *sorted(self.start)))} (:goal {text(self.goal)}))"
        )

    def holds(self, formula, atoms, binding):
        kind, *parts = formula
        if kind in ("exists", "forall"):
            cases = (self.holds(parts[1], atoms, binding | {parts[0]: o}) for o in self.objects)
            return any(cases) if kind == "exists" else all(cases)
        if kind == "=":
            return len(set(ground(parts, binding))) == 1
        if kind in ARITIES:
            return ground(formula, binding) in atoms
        values = [self.holds(part, atoms, binding) for part in parts]
        if kind in ("and", "or"):
            return all(values) if kind == "and" else any(values)
        return not values[0] or (kind == "imply" and values[1])

    def with_derived(self, state):
        reached = {atom[1] for atom in state if atom[0] == "mark"}
        for _ in self.objects:
            reached |= {atom[2] for atom in state if atom[0] == "link" and atom[1] in reached}
        return state | {("reach", o) for o in reached}

    def changes(self, effect, atoms, binding):
        kind, *parts = effect
        if kind == "and":
            return [change for part in parts for change in self.changes(part, atoms, binding)]
        if kind == "forall":
            cases = (binding | {parts[0]: o} for o in self.objects)
            return [change for case in cases for change in self.changes(parts[1], atoms, case)]
        if kind == "when":
            happens = self.holds(parts[0], atoms, binding)
            return self.changes(parts[1], atoms, binding) if happens else []
        return [(kind != "not", ground(parts[0] if kind == "not" else effect, binding))]

    def children(self, state):
        """By the step's text."""
        atoms, found = self.with_derived(state), {}
        for name, (terms, needs, effect) in self.actions.items():
            for objects in itertools.product(self.objects, repeat=len(terms)):
                binding = dict(zip(terms, objects, strict=True))
                if self.holds(needs, atoms, binding):
                    changes = self.changes(effect, atoms, binding)
                    kept = state - {atom for added, atom in changes if not added}
                    found[text((name, *objects))] = kept | {
                        atom for added, atom in changes if added
                    }
        return found

    def is_goal(self, state):
        return self.holds(self.goal, self.with_derived(state), {})

    def shortest(self, most_states=60):
        """The length of a plan, -1 if there is none, and None if there are too many states."""
        depths = {self.start: 0}
        queue = [self.start]
        for state in queue:
            if self.is_goal(state):
                return depths[state]
            for child in self.children(state).values() if len(queue) < most_states else ():
                if child not in depths:
                    depths[child] = depths[state] + 1
                    queue.append(child)
        return -1 if len(queue) < most_states else None

    def is_plan(self, steps):
        state = self.start
        for step in steps:
            state = self.children(state).get(step)
            if state is None:
                return False
        return self.is_goal(state)


class Derivations(Task):
    """Two derived predicates with random bodies. `near` may rest on itself, and `safe` on both."""

    NAMES = {"near": ["?a", "?b"], "safe": ["?a"]}

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.objects = ["home", "o0", "o1", "o2"]
        self.actions = {}
        for name in CHANGING:
            terms = ["?x", "?y"][: ARITIES[name]]
            self.actions[f"set-{name}"] = (terms, ("and",), (name, *terms))
            self.actions[f"clear-{name}"] = (terms, ("and",), ("not", (name, *terms)))
        self.start = frozenset(self.atom(self.objects, GIVEN) for _ in range(12))
        self.bodies = {
            name: ("or", *(self.body(name, terms, 3) for _ in range(rng.randint(1, 2))))
            for name, terms in self.NAMES.items()
        }

    def body(self, name, terms, depth):
        kind = self.rng.choice(["and", "and", "and", "or", "exists", "exists", "forall", "literal"])
        if depth > 0 and kind in ("exists", "forall"):
            return (kind, f"?v{depth}", self.body(name, [*terms, f"?v{depth}"], depth - 1))
        if depth > 0 and kind != "literal":
            return (kind, *(self.body(name, terms, depth - 1) for _ in range(2)))
        own = self.rng.choice([*GIVEN, "near", "near", name])
        arity = len(self.NAMES[own]) if own in self.NAMES else ARITIES[own]
        atom = (own, *self.rng.choices([*terms, *terms, "home"], k=arity))
        return ("not", atom) if own != name and self.rng.random() < 0.3 else atom

    def domain_text(self):
        heads = {name: text((name, *terms)) for name, terms in self.NAMES.items()}
        rules = " ".join(f"(:derived {heads[name]} {text(self.bodies[name])})" for name in heads)
        whole = super().domain_text().replace("(:derived", f"{rules} (:derived")
        return whole.replace("(:predicates", f"(:predicates {' '.join(heads.values())}")

    def holds(self, formula, atoms, binding):
        if formula[0] in self.NAMES:
            return ground(formula, binding) in atoms
        return super().holds(formula, atoms, binding)

    def derived(self, state):
        """Each derived atom, or its negation."""
        atoms, literals = set(state), []
        for name, terms in self.NAMES.items():
            rows = list(itertools.product(self.objects, repeat=len(terms)))
            for _ in rows:
                bindings = [dict(zip(terms, row, strict=True)) for row in rows]
                found = {
                    (name, *b.values()) for b in bindings if self.holds(self.bodies[name], atoms, b)
                }
                if found <= atoms:
                    break
                atoms |= found
            literals += [(name, *r) if (name, *r) in atoms else ("not", (name, *r)) for r in rows]
        return literals


class Trades(Task):
    """Actions use up some atoms to make others, so that many goals exclude each other."""

    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.objects = ["home", "o0", "o1"]
        self.actions = {f"act{n}": self.action() for n in range(rng.randint(2, 4))}
        self.start = frozenset(self.atom(self.objects, GIVEN) for _ in range(9))
        # Goals that can each be reached are the hard case.
        reached = sorted(set().union(*self.states() or []) - self.start)
        goals = rng.sample(reached, min(len(reached), rng.randint(2, 3)))
        if len(goals) < 2 or rng.random() < 0.3:
            goals.append(self.literal(self.objects, CHANGING))
        self.goal = ("and", *goals)

    def literal(self, terms, predicates):
        atom = self.atom(terms, predicates)
        return ("not", atom) if self.rng.random() < 0.3 else atom

    def action(self):
        terms = ["?x", "?y"]
        used = [self.atom(terms * 3, CHANGING) for _ in range(self.rng.randint(1, 2))]
        needs = [self.literal(terms * 3, GIVEN) for _ in range(self.rng.randint(0, 1))]
        made = [self.atom(terms * 3, CHANGING) for _ in used]
        if self.rng.random() < 0.2:
            made[0] = ("when", self.literal(terms, GIVEN), made[0])
        if self.rng.random() < 0.2:
            made.append(("forall", "?e", ("not", self.atom(["?x", "?e", "?e"], CHANGING))))
        undone = [("not", atom) for atom in used]
        if self.rng.random() < 0.3:
            used[0], undone[0] = undone[0], used[0]
        return terms, ("and", *used, *needs), ("and", *undone, *made)

    def states(self, most=80):
        """All that can be reached, or None if there are more."""
        found = [self.start]
        for state in found:
            found += set(self.children(state).values()) - set(found)
            if len(found) > most:
                return None
        return found

    def true_literals(self, state):
        """As text."""
        atoms = [
            (name, *objects)
            for name in GIVEN
            for objects in itertools.product(self.objects, repeat=ARITIES[name])
        ]
        return {text(atom if atom in state else ("not", atom)) for atom in atoms}
