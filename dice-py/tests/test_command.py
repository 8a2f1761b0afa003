"""The `dice` command, as it is installed."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from fractions import Fraction
from pathlib import Path

import pytest

import dice_core as dc
from conftest import BUILDS

DICE = str(Path(sys.executable).with_name("dice"))
LONG = [DICE, "fight", "--party", "4 wizard 9", "--enemies", "9 trolls", "--trials", "200000"]


def dice(*arguments, given=None, status=0, cwd=None):
    done = subprocess.run(
        [DICE, *arguments], input=given, capture_output=True, encoding="utf-8", cwd=cwd
    )
    assert done.returncode == status, done.stderr
    assert (done.stdout if status else done.stderr) == ""
    return done.stderr if status else done.stdout


def test_odds_of_notation_and_of_a_program():
    assert "at least 15: 23.15% (exactly 25/108)" in dice("odds", "4d6kh3", "--at-least", "15")
    found = json.loads(
        dice("odds", "-", "--json", "--at-most", "2", given='output 2d6 named "pair"')
    )
    assert [(one["name"], one["exact"]["at_most"]) for one in found["outputs"]] == [
        ("pair", "1/36")
    ]


def test_a_seed_rolls_as_the_library_does():
    assert "2d20kh1 (19, ~7~) + 5 = 24" in dice("roll", "1d20+5 adv", "--seed", "friday")
    assert json.loads(dice("--json", "roll", "1d20+5 adv", "--seed", "friday"))["total"] == 24


def test_damage_and_show_agree_with_the_library():
    found = json.loads(dice("damage", str(BUILDS / "paladin.toml"), "--ac", "18", "--json"))
    assert Fraction(found["exact"]["mean"]) == dc.analyze(BUILDS / "paladin.toml", ac=18).mean
    file = dice("show", "Adult Red Dragon")
    assert dc.Build.from_toml(file) == dc.monster("adult red dragon")
    assert dice("show", "-", given=file) == file and "hit points" in dice(
        "show", "monk 4", "--working"
    )


def test_a_fight_from_names_files_and_standard_input(tmp_path):
    (tmp_path / "ilse.toml").write_text(dice("show", "rogue 3"), encoding="utf-16")
    sides = ["--party", "fighter 3, ilse.toml", "--enemies", "3 goblins, ogre"]
    found = json.loads(
        dice("fight", *sides, "--seed", "1", "--trials", "200", "--json", cwd=tmp_path)
    )
    fight = dc.Encounter(party=["fighter 3", tmp_path / "ilse.toml"], enemies=["3 goblins", "ogre"])
    odds = fight.simulate(200, seed=1)
    assert [found[key] for key in ("win", "anyone_drops", "anyone_dies")] == [
        float(chance) for chance in (odds.win, odds.anyone_drops, odds.anyone_dies)
    ]
    assert (
        dice("fight", "-", "--seed", "1", "--trials", "200", given=fight.to_toml()) == f"{odds}\n"
    )
    assert dice("fight", "-", "--replay", given=fight.to_toml()) == f"{fight.replay()}\n"
    (tmp_path / "day.toml").write_text(
        'party = ["ilse.toml"]\nfights = [["wolf"], "short_rest", ["wolf"]]'
    )
    assert (
        len(
            json.loads(dice("fight", str(tmp_path / "day.toml"), "--trials", "50", "--json"))[
                "fights"
            ]
        )
        == 2
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["odds", "1d20 d4"], "hint:"),
        (["show", "orge"], "did you mean `ogre`"),
        (["damage", "nowhere.toml"], "nowhere.toml: cannot read"),
        (["fight", "--party", "fighter", "--enemies", "ogre"], "needs a level"),
    ],
)
def test_bad_input_fails_with_its_message(arguments, words):
    assert words in dice(*arguments, status=1)


@pytest.mark.parametrize("command", ["odds", "roll", "damage", "fight", "show"])
def test_help_has_examples(command):
    assert f"  dice {command} " in dice(command, "--help")


def test_a_closed_pipe_ends_it_quietly():
    with subprocess.Popen(
        [DICE, "odds", "400d6", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as running:
        running.stdout.close()
        assert (running.stderr.read(), running.wait()) == (b"", 0)


def test_a_terminal_gets_progress_and_ctrl_c_ends_it_quietly():
    ours, theirs = pty.openpty()
    with subprocess.Popen(LONG, stdout=subprocess.DEVNULL, stderr=theirs) as running:
        assert b"[" in os.read(ours, 100)
        running.send_signal(signal.SIGINT)
        assert running.wait() == -signal.SIGINT
    os.write(theirs, b"the end")
    time.sleep(0.1)
    assert b"Traceback" not in os.read(ours, 100_000)
