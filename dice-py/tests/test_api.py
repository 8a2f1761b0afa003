"""The fixed names, the published cases and the errors, from Python."""

import doctest
import importlib
import json
import os
import pkgutil
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import jsonschema
import numpy
import pytest

import dice_core as dc
from conftest import BUILDS, ROOT, cases

CONTROL = {"target": {"ac": 16}, "attacks": [{"to_hit": 7, "damage": "1d6+4"}]}


@pytest.mark.parametrize("row", cases("builds"), ids=lambda row: row["name"])
def test_build_cases(row):
    analysis = dc.analyze(row["build"])
    found = {
        "mean": analysis.mean,
        "variance": analysis.dist.variance,
        "prob_zero": analysis.dist.prob(0),
    }
    if "kill_chance" in row:
        found["kill_chance"] = analysis.kill_chance
    expected = {key: Fraction(value) for key, value in row.items() if key not in ("name", "build")}
    assert {key: found[key] for key in expected} == expected
    assert dc.analyze(dc.Build(**row["build"])) == analysis


@pytest.mark.parametrize("row", cases("notation"), ids=lambda row: row["text"])
def test_notation_cases(row):
    if row.get("error"):
        with pytest.raises(dc.ParseError):
            dc.parse(row["text"])
        return
    expr = dc.parse(row["text"], dialect=row.get("dialect", "default"))
    if "faces" in row:
        assert expr.replay(row["faces"]).total == row["total"]
    elif "uncut_mean" in row:
        assert (str(expr.mean), str(expr.variance)) == (row["uncut_mean"], row["uncut_variance"])
    else:
        d = expr.dist(explode_depth=row.get("explode_depth"))
        assert (str(d.mean), str(d.variance), d.min, d.max) == (
            row["mean"],
            row["variance"],
            row["min"],
            row["max"],
        )
        assert str(d.truncated) == row.get("truncated", "0")


@pytest.mark.parametrize("row", cases("golden-rolls"), ids=lambda row: row["dialect"])
def test_golden_rolls(row):
    seed = int(row["seed"]) if row["seed"].lstrip("-").isdigit() else row["seed"]
    roller = dc.Roller(seed=seed, dialect=row["dialect"])
    for expected in row["rolls"]:
        roller = dc.Roller.restore(roller.save())
        roll = roller.roll(expected["text"])
        assert (roll.faces, roll.total) == (expected["faces"], expected["total"])


def test_the_control_example():
    analysis = dc.analyze(
        dc.Build(target=dc.Target(ac=16), attacks=[dc.Attack(to_hit=7, damage="1d6+4")])
    )
    odds = analysis.attacks[0]
    assert odds.outcomes == {"miss": odds.miss, "hit": Fraction(11, 20), "crit": Fraction(1, 20)}
    assert (analysis.mean, dc.decimal(analysis.mean)) == (Fraction(187, 40), "4.68")
    assert all("4.68" in shown for shown in (str(analysis), repr(analysis), analysis._repr_html_()))
    assert dc.analyze(CONTROL, rounds=3).per_round == analysis.mean
    assert analysis.rulings["nat20_hits"] is True


def test_dist_arithmetic():
    d = dc.dist("d6")
    assert [d + d, d - 2, 2 - d, d * 2, d // 2, 12 // d, -d, sum([d, d, d])] == [
        dc.dist(text) for text in ["2d6", "d6-2", "2-d6", "d6*2", "d6//2", "12//d6", "-d6", "3d6"]
    ]
    assert (
        d.map(lambda x: x > 4)
        == dc.Dist({0: 2, 1: 1})
        == dc.Dist({0: 0.2, 1: Decimal("0.1"), 2: 0})
    )
    assert (
        dc.Dist({1: 10**50, numpy.int64(2): Fraction(10**50)})
        == dc.dist("d2")
        == d.given(lambda x: x < 3)
    )
    assert dc.Dist.mixture([("25%", d), (0.75, 0)]).prob(0) == Fraction(3, 4)
    assert (dc.dist("d10").quantile(0.1), d.quantile(Fraction(1, 2)), d.quantile(1)) == (1, 3, 6)
    assert (d.beats(d), d.highest(d), d.keep_lowest(3, 2)) == (
        Fraction(5, 12),
        dc.dist("2d6kh1"),
        dc.dist("3d6kl2"),
    )
    with pytest.raises(TypeError):
        d + 0.5
    with pytest.raises(ZeroDivisionError):
        d.map(lambda x: 1 // (x - 3))


def test_fractions_past_the_digit_limit_of_python():
    d = dc.dist("6000d6")
    assert d.prob(6000) == Fraction(1, 6**6000)
    assert "21000.00" in repr(d) and "digits" in d._repr_html_()
    assert (
        dc.analyze(BUILDS / "rogue.toml", rounds=1700).usage.fires["Sneak Attack"]
        == Fraction(351, 400) * 1700
    )


def test_errors():
    with pytest.raises(dc.ParseError) as caught:
        dc.parse("２ｄ６ d4")
    assert (caught.value.kind, caught.value.span, "+" in caught.value.hint) == (
        "syntax",
        (4, 6),
        True,
    )
    with pytest.raises(dc.BuildError, match="did you mean `damage`"):
        dc.Attack(to_hit=7, damge="1d6")
    with pytest.raises(dc.BuildError) as caught:
        dc.Build.from_toml("[[attacks]]\nto_hit = 7\ndamage = '1d'")
    assert (caught.value.key, caught.value.line) == ("attacks[0].damage", 3)
    with pytest.raises(dc.BuildError, match=r"target\.multiplier"):
        dc.analyze(CONTROL | {"target": {"ac": 5, "multiplier": float("nan")}})
    with pytest.raises(dc.BuildError, match=r"target\.hp"):
        _ = dc.analyze(CONTROL).kill_chance
    with pytest.raises(OSError, match=r"nowhere\.toml"):
        dc.analyze("nowhere.toml")
    with pytest.raises(dc.LimitError, match="`dice`"):
        dc.dist("11d6", limits=dc.Limits.untrusted(dice=10))
    for bad in [
        lambda: dc.dist("d6").repeat(-1),
        lambda: dc.dist("d6").quantile(2),
        lambda: dc.dist("d6") // dc.dist("d2-1"),
        lambda: dc.dist("d6", dialect="roll21"),
        lambda: dc.Dist({}),
        lambda: dc.Dist({1: -1, 2: 3}),
        lambda: dc.Limits(dise=3),
        lambda: dc.analyze(CONTROL, rounds=10**30),
        lambda: dc.analyze(CONTROL, rounds=0),
        lambda: dc.sweep([CONTROL], ac=[]),
        lambda: dc.sweep([CONTROL], ac=range(10**12)),
        lambda: dc.parse("4d6!kh3").mean,
    ]:
        with pytest.raises(dc.DiceError):
            bad()
    assert issubclass(dc.DiceError, ValueError)


def test_the_published_schema_is_current_and_accepts_every_example():
    tomllib = pytest.importorskip("tomllib")
    path = ROOT / "docs" / "build.schema.json"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(dc.build_schema())
    assert path.read_text() == dc.build_schema()
    validator = jsonschema.Draft202012Validator(json.loads(path.read_text()))
    for build in [tomllib.loads(file.read_text()) for file in BUILDS.iterdir()] + [
        row["build"] for row in cases("builds")
    ]:
        validator.validate(build)
        validator.validate(dc.Build(**build).to_dict())
    assert not validator.is_valid(CONTROL | {"round": 2})


@pytest.mark.parametrize(
    "name",
    [module.name for module in pkgutil.walk_packages(dc.__path__, "dice_core.")] + ["dice_core"],
)
def test_docstring_examples(name):
    assert doctest.testmod(importlib.import_module(name)).failed == 0


@pytest.mark.parametrize(
    "name", [name for name in dc.__all__ if getattr(dc, name) is vars(dc._native).get(name)]
)
def test_a_native_item_has_an_example_that_runs(name):
    example = doctest.DocTestParser().get_doctest(getattr(dc, name).__doc__, {}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_the_package_needs_nothing_else():
    code = f"import sys, dice_core as dc; dc.analyze({CONTROL})._repr_html_(); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "pandas", "matplotlib"} & set(loaded)
