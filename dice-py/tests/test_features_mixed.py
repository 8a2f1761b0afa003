"""Named features together, against the twin playing rules that are written here from the game's."""

import os
import random

import pytest

import dice_core as dc
import twin

pytestmark = pytest.mark.filterwarnings("ignore::dice_core.NoteWarning")

HIT = {"outcome": ["hit", "crit"]}
TURN, LASTING = {"start": 1, "reset": "turn"}, {"start": 0, "max": 1, "expires": True}


def rule(window, when, effect, cost=None, optional=True, **more):
    effects = effect if isinstance(effect, list) else [effect]
    cost = {cost: 1} if cost else {}
    return dict(window=window, when=when, effects=effects, cost=cost, optional=optional, **more)


def advantage_once(counter, earned):
    return [
        rule("before_roll", {}, {"grant": "advantage"}, counter, optional=False),
        rule("damage_dealt", earned, {"set": {counter: 1}}, optional=False),
    ]


# The feature as a build names it, its counters, and its rules.
FEATURES = [
    ("vex", {"vexed": LASTING}, advantage_once("vexed", HIT | {"damage_at_least": 1})),
    ("studied_attacks", {"studied": LASTING}, advantage_once("studied", {"outcome": "miss"})),
    ("minus_5_plus_10", {}, [rule("before_roll", {}, [{"add_to_roll": -5}, {"add_damage": 10}])]),
    (
        {"name": "precision_attack", "die": "1d2", "uses": 1},
        {"superiority": {"start": 1}},
        [rule("roll_seen", {}, {"add_to_roll": "1d2"}, "superiority")],
    ),
    (
        {"name": "lucky_2014", "uses": 1},
        {"luck": {"start": 1}},
        [rule("roll_seen", {}, {"second_die": "keep_better"}, "luck")],
    ),
    (
        "savage_attacker_2024",
        {"savage": TURN},
        [rule("outcome", HIT, {"best_of_two": {}}, "savage")],
    ),
    (
        {"name": "sneak_attack", "damage": "1d2"},
        {"sneak": TURN},
        [rule("outcome", HIT, {"add_damage": "1d2"}, "sneak")],
    ),
    (
        {"name": "graze", "modifier": 2},
        {},
        [rule("outcome", {"outcome": "miss"}, {"deal": 2}, optional=False)],
    ),
    (
        {"name": "hunters_mark", "damage": "1"},
        {"marked": {"start": 0, "max": 1}},
        [
            rule("turn_start", {}, {"set": {"marked": 1}}, "bonus_action"),
            rule("outcome", HIT | {"at_least": {"marked": 1}}, {"add_damage": 1}, optional=False),
        ],
    ),
    (
        {"name": "topple", "dc": 12},
        {"prone": {"start": 0, "max": 1}},
        [
            rule("before_roll", {"at_least": {"prone": 1}}, {"grant": "advantage"}, optional=False),
            rule("damage_dealt", HIT, {"set": {"prone": 1}}, save={"ability": "con", "dc": 12}),
            rule("off_turn", {}, {"set": {"prone": 0}}, optional=False),
        ],
    ),
    ("action_surge", {"surge": {"start": 1}}, [rule("action", {}, {"attack": {}}, "surge")]),
]


# The twin takes most of a minute over each of these, so they are left to `make check-all`.
SLOW_SEEDS = set() if os.environ.get("THOROUGH") else {9, 13, 17, 20, 27, 30}


@pytest.mark.parametrize("seed", sorted(set(range(40)) - SLOW_SEEDS))
def test_three_to_five_features_equal_brute_force(seed):
    rng = random.Random(seed)
    picked = rng.sample(FEATURES, rng.randint(3, 5))
    # The twin replays every history, so it can afford two attacks, or one with several d20.
    names = {feature if isinstance(feature, str) else feature["name"] for feature, _, _ in picked}
    is_slow = "lucky_2014" in names or ("precision_attack" in names and len(names) > 3)
    attacks = 1 if is_slow or {"precision_attack", "topple"} <= names else 2
    count = 1 if "action_surge" in names else rng.randint(1, attacks)
    attack = {"count": count, "to_hit": rng.randint(2, 8), "damage": rng.choice(["1d2", "1d2+1"])}
    base = {
        "rounds": 1 if "action_surge" in names else attacks // count,
        "objective": rng.choice(["damage", "kill"]),
        "target": {"ac": rng.randint(11, 17), "hp": rng.randint(4, 14)},
        "attacks": [attack],
    }
    rules = [own for _, _, rules in picked for own in rules]
    counters = {"bonus_action": {"start": 1, "reset": "round"}}
    for _, own, _ in picked:
        counters |= own
    spelled_out = base | {
        "rules": [own | {"name": f"rule {number}"} for number, own in enumerate(rules)],
        "counters": counters,
    }
    analysis = dc.analyze(base | {"features": [feature for feature, _, _ in picked]})
    if base["objective"] == "kill":
        expected = twin.best_value(spelled_out, lambda fight: int(fight.hp() == 0), merge=True)
        assert analysis.kill_chance == analysis.dist.at_least(base["target"]["hp"]) == expected
    else:
        expected = twin.best_value(spelled_out, lambda fight: fight.dealt, merge=True)
        assert analysis.mean == analysis.dist.mean == expected
