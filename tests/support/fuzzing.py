"""Seeded damage to inputs. `FUZZ=100 make test ARGS=tests/fuzz` tries a hundred times as many."""

import os
import random
from copy import deepcopy

import pytest

from boostscope.wording import LANGUAGES, speaking

ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 0.5, 1e-30, 1e30, 1e39, 2**31, 10**30, "", "x", "0", "-1"]
ODD_VALUES += [
    "1e99",
    "99999999",
    "[]",
    "[1,2]",
    "custom",
    "٣",
    "²",
    "a\nb",
    [],
    [[]],
    [None],
    [0],
    {},
]


def fuzz(count):
    """Makes a test of `trial(chance)`, which may raise nothing and warn of nothing."""

    def decorate(trial):
        @pytest.mark.filterwarnings("error::RuntimeWarning")
        def test():
            for seed in range(count * int(os.environ.get("FUZZ", 1))):
                try:
                    trial(random.Random(seed))
                except Exception as error:
                    error.add_note(f"seed {seed}")
                    raise

        test.trial = trial
        return test

    return decorate


def check_wording(problem):
    """A refusal or a note is one line of bounded length, in every language."""
    for language in LANGUAGES:
        with speaking(language):
            said = str(problem)
        assert 0 < len(said) < 1000 and said.splitlines() == [said], said[:200]


def places_in(value):
    """Every container within the value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


def damage_document(document, chance):
    """Changes a few parts of parsed JSON in place. A long list is hit no more than a name is."""
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        if not (places := list(places_in(document))):
            break
        weights = [1 if isinstance(parent, dict) else 1 / len(parent) for parent, _ in places]
        (parent, key), (other, other_key) = chance.choices(places, weights, k=2)
        old = parent[key]
        match chance.randrange(6):
            case 0:
                del parent[key]
            case 1 if not isinstance(other[other_key], dict | list):
                parent[key] = other[other_key]
            case 2 if isinstance(old, list | str):
                parent[key] = chance.choice([old[:1], old[1:], old[::-1], old * 2])
            case 3 | 4:
                alike = [value for value in ODD_VALUES if type(value) is type(old)]
                parent[key] = deepcopy(chance.choice(alike or ODD_VALUES))
            case _:
                parent[key] = deepcopy(chance.choice(ODD_VALUES))
    return document


def damage_bytes(data, chance, pieces=()):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 8])):
        at = chance.randrange(len(data) + 1)
        piece = chance.choice([*pieces, b"", chance.randbytes(1)])
        data[at : at + chance.choice([0, len(piece), 1, 3, 40])] = piece
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.15 else data)
