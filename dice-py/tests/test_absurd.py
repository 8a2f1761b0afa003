"""Every entry point answers or refuses at once when given an absurd size.

Each call runs in a process of its own, under caps of 3 GB and, for each size, 15 s of processor time.
The slowest refusal takes about 4 s on a slow machine.
"""

import subprocess
import sys

import pytest

PRELUDE = """
import resource, sys, time, warnings
resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
import dice_core as dc
warnings.simplefilter("ignore", dc.NoteWarning)
some = 10**5
d6, wide = dc.dist("d6"), dc.dist("d100000")
swing = {"to_hit": 7, "damage": "1d6+4"}
plain = {"target": {"ac": 15, "hp": 30}, "attacks": [swing]}
smiter = plain | {"riders": [{"damage": "2d8", "uses": 4, "per": "fight"}]}
hero = {"hp": 150, "damage": "2d6+40"}
attack = lambda **keys: dc.analyze(plain | {"attacks": [swing | keys]}).dist
rule = lambda window, effect: dc.analyze(
    plain | {"rules": [{"name": "r", "window": window, "effects": [effect]}]}
).dist
fight = lambda enemy="goblin", count=3, tokens=2, **keys: dc.Fight(
    hero=hero | keys, enemies=[enemy] * count, tokens=tokens
)
duellist = {"defences": {"ac": 15, "hp": 30}, "attacks": [swing]}
duel = lambda **keys: dc.Encounter(
    party=[duellist], enemies=[duellist | {"defences": duellist["defences"] | keys}]
)
for n in (10**6, 10**9, 10**30):
    print("n =", n, file=sys.stderr)
    resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 15, 60))
    try:
        eval(sys.argv[1])
    except dc.DiceError as error:
        print(error.kind)
    else:
        print("answer")
"""

# For n of 10**6, 10**9 and 10**30, an answer or the kind of error; and then the call.
CALLS = """
limit limit overflow       dc.dist(f"{n}d6")
limit limit data           duel(hp=n).solve()
limit limit data           duel(count=n).solve()
answer limit argument      duel(hp=1).simulate(n)
limit limit argument       duel().solve().by_rounds(n)
limit limit argument       duel().kill_by_rounds(n)
limit limit limit          dc.monster("AC 10 HP 10 " * some)
data data data             dc.analyze(plain, target=[{"ac": 10, "hp": 5, "count": n}])
limit limit data           dc.analyze(smiter | {"day": {"fights": n}}).dist
limit limit overflow       dc.dist(f"{n}d{n}")
limit limit overflow       dc.dist(f"d{n}*d{n}")
limit limit overflow       dc.dist(f"d{n}//d{n}")
limit limit overflow       dc.dist(f"(d{n})d6")
limit limit overflow       dc.dist(f"(d{n})d{n}")
limit limit overflow       dc.dist(f"((d{n})d100)d100")
limit limit overflow       dc.dist(f"{n}d20kh{n // 2}")
limit limit overflow       dc.dist(f"{n}d6!")
limit limit overflow       dc.dist(f"{n}d6ekh3")
limit limit overflow       dc.dist(f"{n}d10cs>=8")
limit limit overflow       dc.dist(f"d{n}!>1")
overflow overflow overflow dc.dist("*".join(["d1000"] * 1000))
limit limit limit          dc.dist("(" * some + "d6" + ")" * some)
limit limit limit          dc.dist("-" * some + "d6")
limit limit argument       dc.dist("d6!", explode_depth=n)
limit limit argument       dc.dist("10d6!kh3", explode_depth=n)
answer limit overflow      dc.parse(f"{n}d{n}").variance
limit limit overflow       dc.parse(f"{n}d{n}kh{n // 2}").mean
answer limit overflow      dc.parse(f"{n}d6!").mean
limit limit overflow       dc.Roller(1).roll(f"{n}d{n}").luck()
limit limit overflow       dc.Roller(1).roll(f"(d{n})d{n}!>1")
answer limit overflow      dc.Roller(1, dialect="foundry").roll(f"{n}d6kh{n // 2}x")
limit limit overflow       dc.anydice(f"output {n}d6")
limit limit overflow       dc.anydice(f"function: f S:s {{ result: S + 0 }} output [f {n}d6]")
answer limit overflow      dc.anydice(f"loop N over {{1..{n}}} {{ X: N }}")
limit limit argument       d6.repeat(n)
limit limit overflow       dc.odds(dc.pool(f"{n}d6").largest_set())
limit limit overflow       dc.odds(dc.pool(f"20d{n}").sets())
limit limit argument       dc.odds(dc.pool(d6, n).wins(dc.pool(d6, n)))
limit limit argument       dc.odds(dc.Deck({1: n, 2: n, 3: n}).deal(n).sum())
limit limit argument       dc.fold(lambda *seen: seen, 0, dc.pool(d6, n))
limit limit argument       dc.Joint({(0, 1): 1, (1, 0): 1, (2, 2): 1}).repeat(n)
limit limit limit          dc.chain(0, lambda at: at + 1)
limit limit argument       d6.keep_highest(n, n // 2)
answer limit argument      d6.keep_lowest(n, 1)
answer answer argument     (d6 * n * n + d6).mean
answer answer argument     (d6.prob(n), d6.at_least(n), d6.at_most(-n), d6.histogram(n))
limit limit limit          (wide * wide, wide // wide)
limit limit argument       dc.Dist({-n: 1, n: 1, 1: 1}).repeat(some)
argument argument argument dc.decimal("1/3", n)
answer answer argument     dc.Limits(nesting=n, threads=n)
limit limit argument       dc.analyze(smiter, rounds=n).mean
limit limit argument       dc.analyze(plain, rounds=n).dist
limit limit argument       dc.analyze(plain, rounds=n).kill_chance
limit limit argument       dc.analyze(plain, rounds=n)._repr_html_()
answer answer argument     dc.analyze(smiter, hp=n).kill_chance
limit argument argument    dc.analyze(smiter, hp=n * 100, rounds=3, objective="kill").policy
limit limit argument       dc.analyze(smiter, hp=n, rounds=n, objective="kill")
answer answer argument     dc.analyze(smiter, ac=n).mean
data data data             attack(count=n)
limit limit data           attack(damage=f"{n}d6")
answer answer data         attack(damage=f"d6*{n}+d6")
limit limit data           attack(to_hit=f"{n}d4")
answer answer data         attack(reroll=n)
data data data             dc.analyze(plain | {"attacks": [swing] * some})
data data data             dc.analyze(plain | {"riders": [{"damage": "d6"}] * some})
limit limit data           dc.analyze(plain | {"riders": [{"damage": "d6", "uses": n, "per": "fight"}]}, rounds=n)
data data data             rule("turn_start", {"attack": {"count": n}})
limit limit data           rule("outcome", {"add_weapon_dice": n})
limit limit data           rule("outcome", {"explode": n})
answer limit data          rule("outcome", {"edit_dice": {"sides": n}})
answer answer overflow     rule("outcome", {"damage_share": n})
answer answer data         rule("damage_seen", {"reroll_dice": {"count": n}})
limit limit argument       dc.rounds_to_kill(plain, hp=n)
limit limit argument       dc.rounds_to_kill(smiter, hp=n)
limit limit argument       dc.rounds_to_kill(plain).by_round(n)
limit limit argument       dc.rounds_to_kill(plain).by_rounds(n)
limit limit limit          dc.sweep(plain, ac=range(n))
limit limit limit          dc.sweep(smiter, rounds=range(1, n))
limit limit data           dc.sweep(plain, hp=[n], rounds=[n])
limit limit data           fight(hp=n).solve()
limit limit data           fight(hero | {"hp": n}).solve()
limit limit data           fight(hero | {"hp": n}, hp=n).solve()
limit limit data           fight(count=some, tokens=n).solve()
limit limit data           fight(damage=f"{n}d6").solve()
limit limit data           fight(hp=n).matchups()
limit argument argument    fight().simulate(n * 1000)
limit limit data           fight(hero | {"hp": n}, hp=n).simulate()
data data data             dc.world.World(["." * some] * 5)
data data data             dc.world.World(["ff"], settings={"wander_radius": n, "min_cap": n}).tick()
answer answer argument     dc.world.spawn_cap(n)
limit limit limit          dc.director.simulate_arena([("goblin", 100, 0)] * some)
limit data data            dc.director.simulate_arena([("goblin", n, 0)] * 1000, duration_ms=n * 1000)
answer answer data         dc.director.Director(settings={"max_attackers": n}).step(n, [])
limit limit data           dc.ladder.simulate_population(players=n)
limit limit data           dc.ladder.simulate_population(matches=n)
limit data data            dc.ladder.simulate_traffic(arrivals=n * 1000)
answer limit data          dc.ladder.simulate_traffic(interval_ms=n)
data data data             dc.ladder.Ladder().predict("ann", "bob", handicap=n, day=n)
data data data             dc.Build.from_toml("a = " + "[" * some)
data data data             dc.Roller.restore("[" * some)
""".strip().splitlines()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the caps")
@pytest.mark.parametrize("row", CALLS)
def test_it_answers_or_refuses(row):
    *expected, call = row.split(maxsplit=3)
    done = subprocess.run([sys.executable, "-c", PRELUDE, call], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.split() == expected
