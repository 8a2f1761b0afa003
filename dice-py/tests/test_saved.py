"""Pickles that a release wrote must always open. Add files to saved/, and never change one."""

import json
import pickle
import pickletools
from pathlib import Path

import pytest

import dice_core as dc
from dice_core._pickle import LOADERS

FILES = sorted((Path(__file__).parent / "saved").glob("*.pickle"))
FIRST = Path(__file__).parent / "saved" / "v1.pickle"


def stored(path):
    """The tag and the JSON of each value, read without any of our own classes."""

    class Raw(pickle.Unpickler):
        def find_class(self, module, name):
            if (module, name) == ("dice_core._pickle", "restore"):
                return lambda tag, text: (tag, json.loads(text))
            return super().find_class(module, name)

    with path.open("rb") as file:
        return Raw(file).load()["values"]


def holds(whole, part):
    """Whether nothing of `part` is lost in `whole`, which may have more keys."""
    if isinstance(part, dict):
        return all(key == "version" or holds(whole[key], part[key]) for key in part)
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    # A list may have been saved as its one item.
    return whole in (part, [part])


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_every_value_opens_whole(path):
    sample = pickle.loads(path.read_bytes())
    for value, (tag, saved) in zip(sample["values"], stored(path), strict=True):
        again_tag, again = value.__reduce__()[1]
        assert again_tag == tag and holds(json.loads(again), saved), tag
        assert repr(value)
    assert sample["errors"][0].span == (0, 2) and type(sample["errors"][0]) is dc.ParseError


def test_every_class_has_a_sample():
    assert {tag for path in FILES for tag, _ in stored(path)} == set(LOADERS)


def test_what_was_opened_can_be_used():
    path = FIRST
    values = pickle.loads(path.read_bytes())["values"]
    by_tag = {tag: value for (tag, _), value in zip(stored(path), values, strict=True)}
    assert (
        by_tag["Analysis"].mean == dc.analyze(by_tag["Build"]).mean == by_tag["Analysis"].dist.mean
    )
    assert by_tag["Fight"].solve() == by_tag["Odds"]
    fresh = dc.Roller("friday", dialect="roll20")
    fresh.roll("4d6!kh3[fire] + 2")
    assert by_tag["Roller"].roll("9d20") == fresh.roll("9d20")


def test_a_pickle_names_nothing_that_may_move():
    words = {
        word for _, word, _ in pickletools.genops(pickle.dumps(pickle.loads(FIRST.read_bytes())))
    }
    modules = {word for word in words if isinstance(word, str) and word.startswith("dice_core")}
    assert modules == {"dice_core", "dice_core._pickle"}
