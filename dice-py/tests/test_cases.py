"""Calls with their right answers, as Python expressions."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import dice_core as dc

CASES = Path(__file__).parents[2] / "dice-core/tests/cases"

pytestmark = pytest.mark.filterwarnings("ignore::dice_core.NoteWarning")


def cases(name):
    rows = json.loads((CASES / f"{name}.json").read_text(encoding="utf-8"))
    return [pytest.param(row, id=row["name"]) for row in rows]


@pytest.mark.parametrize("case", cases("faults") + cases("stat-blocks"))
def test_the_call_has_its_answer(case):
    names = {"dc": dc, "Fraction": Fraction}
    assert eval(case["call"], names) == eval(case["want"], names), case["why"]


def test_a_panic_is_an_ordinary_exception():
    with pytest.raises(RuntimeError, match="a test asked for this"):
        dc._native._panic()
    assert dc.dist("2d6").mean == 7


def test_restore_takes_limits():
    saved = dc.Roller(seed=1).save()
    with pytest.raises(dc.LimitError):
        dc.Roller.restore(saved, limits=dc.Limits.untrusted()).roll("5000d6")
    roomy = dc.Roller(limits=dc.Limits(sides=10**12)).save()
    assert dc.Roller.restore(roomy).roll("d100000000000").total > 0


def test_each_row_of_a_sweep_can_be_told_apart_in_numpy():
    swing = {"target": {"ac": 15}, "attacks": [{"to_hit": "auto", "damage": "1"}]}
    array = dc.sweep([swing, swing], level=[1, 5], save=[0, 3]).to_numpy()
    assert array[:4, 6:8].tolist() == [[1, 0], [5, 0], [1, 3], [5, 3]]
    assert array[:, 8].tolist() == [0] * 4 + [1] * 4


def test_a_refused_cell_is_in_the_frame_with_its_reason():
    vast = {"target": {"ac": 15}, "attacks": [{"to_hit": "auto", "damage": "(100 * @level)d1"}]}
    table = dc.sweep(vast, level=[1, 20], limits=dc.Limits.untrusted())
    frame = table.to_pandas().set_index("level")
    assert frame["mean"][1] == 100
    assert "too large" in frame["refused"][20]
