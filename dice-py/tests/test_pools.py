import json
import pickle
from fractions import Fraction

import pytest

import dice_core as dc
from conftest import ROOT, cases

GAMES = [
    "risk",
    "cortex",
    "neon_city",
    "one_roll",
    "yahtzee",
    "poker",
    "infinity",
    "ability_scores",
    "ironsworn",
    "vampire",
    "five_rings",
    "genesys",
]


@pytest.mark.parametrize(("name", "case"), list(zip(GAMES, cases("pools"), strict=True)), ids=GAMES)
def test_the_notebook_solves_each_game(name, case):
    notebook = json.loads((ROOT / "examples/notebooks/games.ipynb").read_text("utf-8"))
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    own = next(cell for cell in cells if cell.startswith(f"def {name}("))
    definition, _ = own.split("\n\n\n")
    assert len(list(filter(None, definition.splitlines()))) <= 15
    scope = {}
    exec(f"{cells[0]}\n{definition}", scope)
    assert scope[name]() == Fraction(case["chance"])


def test_one_die_against_the_higher_of_two():
    assert dc.odds(dc.pool("d6").wins(dc.pool("2d6"))).prob(1) == Fraction(55, 216)


@pytest.mark.parametrize(
    "call",
    [
        lambda f: dc.fold(f, 0, dc.pool("2d6")),
        lambda f: dc.fold(lambda *_: 0, 0, dc.pool("2d6"), finish=f),
        lambda f: dc.chain(0, f),
        lambda f: dc.dist("d6").and_then(f),
        lambda f: dc.Joint({(1, 2): 1}).map(f),
        lambda f: dc.Joint({(1, 2): 1}).given(f),
    ],
)
def test_a_callback_raises_its_own_error(call):
    own = KeyError("mine")

    def fail(*_):
        raise own

    with pytest.raises(KeyError) as caught:
        call(fail)
    assert caught.value is own


def test_outcomes_that_are_not_integers_are_named():
    with pytest.raises(TypeError, match="not 'messy'"):
        dc.fold(lambda *_: "messy", 0, dc.pool("d6"))
    with pytest.raises(TypeError, match="all be integers, or all be tuples"):
        dc.dist("d2").and_then(lambda n: 1 if n == 1 else (1, 2))


def test_a_chain_reports_that_it_may_never_end():
    steps = {0: dc.Dist({0: 1, 1: 1, 2: 2}), 1: dc.Dist({1: 1})}
    with pytest.warns(dc.NoteWarning, match="never"):
        ends = dc.chain(0, steps.get)
    assert (ends.never_ends, ends.prob(2)) == (Fraction(1, 3), 1)
    assert pickle.loads(pickle.dumps(ends)).never_ends == Fraction(1, 3)


def test_a_joint_table_shows_itself():
    roll = dc.pool("3d6")
    both = dc.odds(roll.sum(), roll.largest_set())
    assert "<svg" in both._repr_html_()
    assert both.to_pandas(exact=True)["chance"].sum() == 1
    assert both.plot().collections[0].get_array().sum() == pytest.approx(1)
