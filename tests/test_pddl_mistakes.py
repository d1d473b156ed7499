"""All the mistakes of a PDDL file are named in one pass, and nothing else is."""

import re

import pytest
from command import crtr

DOMAIN = """(define (domain Harbour)
  (:requirements :typing)
  (:types Boat crate - thing
          Pier)
  (:constants Home - Pier)
  (:predicates (moored ?b - Boat ?p - Pier)
               (Lane ?from ?to - Pier)
               (lies ?c - crate ?p - Pier)
               (aboard ?c - crate ?b - Boat))
  (:action Sail
    :parameters (?b - Boat ?from ?to - Pier)
    :precondition (and (moored ?b ?from)
                       (Lane ?from ?to))
    :effect (and (not (moored ?b ?from))
                 (moored ?b ?to)))
  (:action load
    :parameters (?c - crate ?boat - Boat ?pier - Pier)
    :precondition (and (moored ?boat ?pier) (lies ?c ?pier))
    :effect (and (not (lies ?c ?pier)) (aboard ?c ?boat)))
  (:action unload
    :parameters (?c - crate ?b - Boat)
    :precondition (and (moored ?b Home) (aboard ?c ?b))
    :effect (and (not (aboard ?c ?b)) (lies ?c Home))))
"""
TASK = """(define (problem tide) (:domain Harbour)
  (:objects Gull - Boat
            apples - crate
            north south - Pier)
  (:init (moored Gull north)
         (lies apples south)
         (Lane north south)
         (Lane south Home))
  (:goal (and (lies apples Home)
              (moored Gull Home))))
"""
IN_DOMAIN = [
    ("(Lane ?from ?to))", "(lame ?from ?to))", 13, "'lame' is not declared; did you mean 'Lane'?"),
    ("?boat - Boat", "?boat - baot", 17, "the type 'baot' is not declared; did you mean 'Boat'?"),
    ("(aboard ?c ?boat)", "(aboard ?c ?bot)", 19, "'?bot' is not declared; did you mean '?boat'?"),
    ("(aboard ?c ?b))\n    :e", "(aboard ?c))\n    :e", 22, "'aboard' takes 2 arguments, not 1"),
    ("(moored ?b ?to)", "(moored ?to ?b)", 15, "are '?to' and '?b' swapped?"),
    ("(moored ?boat ?pier)", "(moored boat ?pier)", 18, "did you mean '?boat'?"),
    ("(:action unload", "(:action load", 20, "the action 'load' is declared twice"),
    (":effect (and (not (ab", ":effects (and (not (ab", 23, "did you mean ':effect'?"),
]
IN_TASK = [
    ("apples - crate", "apples - create", 3, "did you mean 'crate'?"),
    ("(moored Gull north)", "(moored Gul north)", 5, "did you mean 'Gull'?"),
    ("(Lane north south)", "(Lane north)", 7, "'Lane' takes 2 arguments, not 1"),
    ("(Lane south Home)", "(lanes south Home)", 8, "did you mean 'Lane'?"),
    ("(moored Gull Home)", "(moored Home Gull)", 10, "swapped?"),
]
ALONE = [
    ("(?b - Boat ?from", "(b - Boat ?from", 11, "did you mean '?b'?"),
    ("(?b - Boat ?from", "(?b Boat ?from", 11, "a '-' is missing before the type 'Boat'"),
    ("(?c - crate ?b - Boat)\n    :p", "(?c - crate ?b-Boat)\n    :p", 22, "'?b-Boat' is one name"),
    ("?from ?to - Pier)\n    :p", "?from ?to ?to - Pier)\n    :p", 11, "'?to' is declared twice"),
    ("(and (moored ?b Home) (aboard ?c ?b))", "(moored ?b Home) (aboard ?c ?b)", 22, "'and' miss"),
    ("(and (moored ?b Home)", "((moored ?b Home)", 22, "is an 'and' missing?"),
    ("(and (moored ?b Home)", "(adn (moored ?b Home)", 22, "did you mean 'and'?"),
    ("(not (aboard ?c ?b))", "not (aboard ?c ?b)", 23, "'not' stands outside brackets"),
    ("(moored ?b Home)", "(moored ?b - Boat Home)", 22, "has a type in it"),
    ("(:predicates", "(:predicate", 6, "did you mean ':predicates'?"),
    ("(:action load", "(action load", 16, "did you mean ':action'?"),
    ("(:types", "(:kinds", 3, "(:kinds ...) is not a section"),
    ("(Lane ?from ?to - Pier)", "(Lane ?from ?to - Peer)", 7, "did you mean 'Pier'?"),
    ("(and (moored ?b ?from)\n", "(and (moored ?b ?from\n", 12, "'(' on this line is not closed"),
    ("(not (moored ?b ?from))", "(not (moored ?b ?from)", 14, "'(' on this line is not closed"),
    ("(and (moored ?b ?from)\n", "(and (moored ?b ?from))\n", 12, "a ')' too many on this line"),
    ("(moored ?b ?to)))", "(moored ?b ?to))", 15, "a ')' is missing after this line"),
    ("(moored ?b ?to)))", "(moored ?b ?to))))", 15, "a ')' too many on this line"),
    ("(Lane ?from ?to - Pier)", "(Lane ?from ?to - Pier", 7, "'(' on this line is not closed"),
    ("(Lane ?from ?to - Pier)", "(Lane ?from ?to - Pier))", 7, "a ')' too many on this line"),
    ("(:action load", ":action load", 16, "a '(' is missing before ':action'"),
    ("(lies ?c Home))))", "(lies ?c Home)))", 23, "before the file ends"),
    ("(lies apples south)", "(lies apples south", 6, "'(' on this line is not closed"),
    ("(lies apples south)", "(lies apples south))", 6, "a ')' too many on this line"),
    ("(lies apples south)", "lies apples south)", 6, "a '(' is missing before 'lies'"),
    ("south - Pier)", "south - Pier", 4, "a ')' is missing after this line, before ':init'"),
    ("(:goal (and (lies apples Home)", "(:goal ((lies apples Home)", 9, "is an 'and' missing?"),
    ("(:init", "(:innit", 5, "did you mean ':init'?"),
    ("(:domain Harbour)", "(:domain harbor)", 1, "is for the domain 'harbor', but"),
]


@pytest.fixture
def mistakes(tmp_path):
    """The lines of the error, each as its file, its line and its cause."""

    def of(*changes, domain=DOMAIN, task=TASK):
        for old, new, *_ in changes:
            assert (domain + task).count(old) == 1, old
            domain, task = domain.replace(old, new), task.replace(old, new)
        (tmp_path / "d.pddl").write_text(domain)
        (tmp_path / "t.pddl").write_text(task)
        done = crtr("verify", "pddl:d.pddl", "t.pddl", "--moves", "", status=2, cwd=tmp_path)
        lines = done.stderr.removeprefix("crtr: ").splitlines()
        parts = [re.fullmatch(r"(\w)\.pddl:(\d*):? (.*)", line).groups() for line in lines]
        return [(file, int(line or 0), cause) for file, line, cause in parts]

    return of


@pytest.mark.parametrize("change", ALONE, ids=lambda change: change[1])
def test_one_mistake_is_one_line(mistakes, change):
    [(file, line, cause)] = mistakes(change)
    assert (file, line) == ("d" if change[0] in DOMAIN else "t", change[2]), cause
    assert change[3] in cause


@pytest.mark.parametrize(("file", "changes"), [("d", IN_DOMAIN), ("t", IN_TASK)])
def test_all_mistakes_come_at_once_and_in_order(mistakes, file, changes):
    found = mistakes(*changes)
    expected = sorted(change[2:] for change in changes)
    assert [each[:2] for each in found] == [(file, line) for line, _ in expected], found
    for (_, _, cause), (_, words) in zip(found, expected, strict=True):
        assert words in cause


def test_lost_brackets_hide_no_misspelling(mistakes):
    found = mistakes(
        ("(and (moored ?b ?from)\n", "(and (moored ?b ?from\n"),
        ("(moored ?b ?to)", "(mored ?b ?to)"),
        ("(aboard ?c ?boat)))", "(aboard ?c ?boat))))"),
        ("(moored ?b Home)", "(moored ?b Homme)"),
    )
    assert [line for _, line, _ in found] == [12, 15, 19, 22], found


def test_a_repeated_mistake_is_one_and_many_are_cut_short(mistakes):
    [(_, line, cause)] = mistakes(("(Lane north", "(Lain north"), ("(Lane south", "(Lain south"))
    assert line == 7
    assert cause.endswith("did you mean 'Lane'? (also on line 8)")
    facts = "".join(f"\n(Lane north pier{number})" for number in range(500))
    found = mistakes(("(Lane north south)", facts))
    assert len(found) == 31
    assert found[-1] == ("t", 0, "there are more mistakes than these")


def test_the_wrong_file_is_one_mistake(mistakes):
    [(_, _, cause)] = mistakes(domain=TASK, task=DOMAIN)
    assert "this is a task, where a domain is expected" in cause
    [(_, _, cause)] = mistakes(task=DOMAIN)
    assert "this is a domain, where a task is expected" in cause
    other = "(define (problem p) (:domain zoo) (:objects a - ape) (:init (fed a)) (:goal (up a)))"
    [(_, _, cause)] = mistakes(task=other)
    assert cause == "this task is for the domain 'zoo', but d.pddl defines 'harbour'"


def test_an_object_that_neither_file_declares_is_blamed_on_the_domains_line(mistakes):
    [(_, _, cause)] = mistakes(("(moored ?b Home)", "(moored ?b Hom)"))
    assert cause.startswith("d.pddl:22 uses the object 'Hom'")
    assert cause.endswith("did you mean 'Home'?")
    [(_, _, cause)] = mistakes(("(moored ?b Home)", "(moored ?b apples)"))
    assert "'apples' has the type crate, where Pier is needed" in cause
