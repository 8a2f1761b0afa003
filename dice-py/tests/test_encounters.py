"""Encounters and monsters as Python shows them. Their arithmetic is tested in Rust."""

import json
import pickle
from fractions import Fraction

import pytest

import dice_core as dc

DUELLIST = {"defences": {"ac": 11, "hp": 1}, "attacks": [{"to_hit": 0, "damage": 1}]}


def duel(**keys):
    return dc.Encounter(party=[DUELLIST], enemies=dc.Build(**DUELLIST), **keys)


def test_exact_odds():
    odds = duel(initiative="party_first").solve()
    assert (odds.win, odds.anyone_drops, odds.mean_rounds) == tuple(
        Fraction(n, 3) for n in (2, 1, 4)
    )
    assert odds.by_rounds(2) == (Fraction(3, 4), Fraction(15, 16))
    assert odds.trials is odds.standard_errors is odds.errors_by_rounds(2) is None
    assert list(odds.to_pandas(exact=True).drops) == [Fraction(1, 3), Fraction(2, 3)]
    assert len(odds.plot(last=5).lines[0].get_xdata()) == 5
    assert duel().kill_by_rounds(2) == (Fraction(1, 2), Fraction(3, 4))


def test_a_simulation_is_seeded_and_survives_a_pickle():
    odds = duel(focus={"enemies": "random"}).simulate(500, seed="friday")
    again = pickle.loads(pickle.dumps(odds))
    assert again == odds and again.creatures == odds.creatures
    assert 0.02 < odds.standard_errors.win < 0.025
    assert odds.standard_errors.creatures[-1].drops > 0.0
    assert duel().simulate(500, seed=1).creatures != duel().simulate(500, seed=2).creatures


def test_a_name_stays_text():
    villain = DUELLIST | {"name": "<script>"}
    assert "<script>" not in dc.Encounter(party=[DUELLIST], enemies=[villain]).solve().to_html()


def test_a_monster_stands_for_a_target_anywhere():
    ogre, swing = dc.monster("ogre"), {"attacks": [{"to_hit": 0, "damage": 34}]}
    analyses = [
        dc.analyze(swing, target=ogre),
        dc.analyze(swing | {"target": ogre}),
        dc.analyze(dc.Build(**swing, targets=[ogre, ogre])),
        dc.analyze(swing, target=[ogre, {"ac": 30}]),
        dc.sweep([swing], target=ogre)[0],
    ]
    assert {analysis.mean for analysis in analyses} == {17}
    assert dc.rounds_to_kill(swing, target=ogre).mean == 4


def test_an_area_reaches_as_many_as_told():
    def dealt(**options):
        return dc.analyze(
            dc.monster("young red dragon", **options), target=[{"count": 9, "ac": 30}]
        ).mean

    assert dealt(area=6) == 3 * dealt() == 6 * dealt(area=1)


@pytest.mark.parametrize(
    ("keys", "key"),
    [
        ({"focus": "nearest"}, "focus.party"),
        ({"enemies": [{"attacks": DUELLIST["attacks"]}]}, "enemies[0].defences"),
        ({"party": [DUELLIST | {"atacks": []}]}, "party[0].atacks"),
    ],
)
def test_an_error_names_its_key(keys, key):
    with pytest.raises(dc.BuildError) as caught:
        duel().replace(**keys)
    assert caught.value.key == key


def test_names_files_and_keys_make_a_game_night(tmp_path):
    (tmp_path / "duellist.json").write_text(json.dumps(DUELLIST | {"level": 1}))
    fight = dc.Encounter(
        party=f"fighter 3, {tmp_path / 'duellist.json'}",
        enemies=["2 wolves"],
        waves={2: ["goblin"]},
    )
    assert (fight.difficulty.label, fight.difficulty.xp, fight.difficulty.budgets["low"]) == (
        "low",
        150,
        200,
    )
    assert dc.Encounter.from_toml(fight.to_toml()) == fight
    assert "Round 1" in str(fight.replay(seed=1)) and "<table" in fight.what_if(50)._repr_html_()
    assert len(fight.simulate(50).plot().patches) == 4

    day = dc.Day(
        party=["fighter 3"],
        fights=[["wolf"], "short_rest", {"enemies": "wolf", "surprised": "party"}],
    )
    odds = dc.Day.from_toml(day.to_toml()).simulate(50, seed=1)
    assert pickle.loads(pickle.dumps(odds.fights[1])).creatures == odds.fights[1].creatures
    assert odds.to_pandas()["left hit_dice"][0] <= 3


def test_monsters_of_both_editions(tmp_path):
    assert (len(dc.monsters(edition=2014)), dc.monster("ORC", edition=2014).challenge) == (
        317,
        Fraction(1, 2),
    )
    pack = dc.monster("wolf").replace(count=6)
    assert len(dc.Encounter(party="fighter 9", enemies=pack).simulate(1).creatures) == 7
    (tmp_path / "two.json").write_text(
        '{"monster": [{"name": "Newt", "ac": [9], "hp": {"average": 5}}, {"name": "Ghost"}]}'
    )
    with pytest.warns(dc.NoteWarning, match="Ghost"):
        assert [build.name for build in dc.load_all(tmp_path / "two.json")] == ["Newt"]
