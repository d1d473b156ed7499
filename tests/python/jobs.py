"""One small problem, written in the many styles that users have, and its optimum by brute force."""

import itertools
from dataclasses import dataclass

import numpy as np

import crtr


@dataclass
class Shop:
    hours: np.ndarray
    price: np.ndarray
    setup: np.ndarray


def cost_of(shop, order):
    time = cost = last = 0
    for job in order:
        time += shop.setup[last, job] + shop.hours[job]
        cost, last = cost + shop.price[job] * time, job
    return cost


def optimum(shop):
    return min(cost_of(shop, order) for order in itertools.permutations(range(len(shop.hours))))


def make_shop(rng, size):
    return Shop(
        rng.integers(1, 90, size), rng.uniform(1, 9, size), rng.integers(30, size=(size,) * 2)
    )


class Jobs(crtr.Domain):
    """A state has 1 for each job that waits, and then the last job and the time."""

    dtype = np.int32

    def end(self, shop, state, job):
        return state[-1] + shop.setup[state[-2], job] + shop.hours[job]

    def after(self, shop, state, job):
        child = state.copy()
        child[job], child[-2], child[-1] = 0, job, self.end(shop, state, job)
        return child

    def expand(self, shop, state):
        for job in range(len(state) - 2):
            if state[job]:
                yield job, self.after(shop, state, job)

    def is_goal(self, shop, state):
        return not state[:-2].any()

    def move_cost(self, shop, state, job):
        return shop.price[job] * self.end(shop, state, job)

    def generate(self, rng, size=0):
        size = size or rng.integers(5, 11)
        return crtr.Problem([1] * size + [0, 0], make_shop(rng, size))


class Bounded(Jobs):
    def bound(self, shop, state):
        return (state[:-2] * shop.price * (state[-1] + shop.hours)).sum()


class Described(Jobs):
    def features(self, shop, state, job):
        hours = self.end(shop, state, job) - state[-1]
        return hours * 3600, shop.price[job] / 1000, hours / shop.price[job]


class Both(Bounded, Described):
    resource_values = 1


def variant(base, **members):
    return type(base.__name__, (base,), members)()


PROBLEM = Jobs().generate(np.random.default_rng(1), 6)
OPTIMUM = optimum(PROBLEM.context)
