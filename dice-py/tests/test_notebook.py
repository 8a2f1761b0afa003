"""Display, charts, pickling and long work."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from fractions import Fraction
from html.parser import HTMLParser
from itertools import pairwise

import joblib
import nbclient
import nbformat
import pytest
from distributed import Client, LocalCluster

import dice_core as dc
from conftest import BUILDS, ROOT

HOSTILE = "<script>\"x\" onload='y'</script> & $1$"


def values(name="Rogue"):
    build = dc.Build(
        name=name,
        target=dc.Target(ac=15, hp=20),
        attacks=[dc.Attack(name=name, to_hit=7, damage="1d6", count=2)],
        riders=[dc.Rider(name=name, damage="3d6")],
    )
    analysis, roll = dc.analyze(build), dc.Roller(1).roll(f"4d6!kh3[{name}] + 2 # {name}")
    other = build.replace(name="other", attacks=[{"to_hit": 0, "damage": "5d6"}])
    return [
        build,
        analysis,
        analysis.dist,
        analysis.policy,
        analysis.attacks,
        analysis.usage,
        roll,
        roll.expr,
        roll.dice,
        dc.rounds_to_kill(build),
        dc.sweep([build, other], ac=range(5, 22)),
        dc.dist("d6!"),
        dc.Limits.untrusted(),
        dc.Target(ac=3),
    ]


def tally_of(*rolls):
    tally = dc.Tally()
    for roll in rolls:
        tally.record(roll)
    return tally


@pytest.mark.parametrize("index", range(len(values())))
def test_values_are_immutable_hashable_and_picklable(index):
    value = values()[index]
    copy = pickle.loads(pickle.dumps(value))
    assert (copy, hash(copy)) == (value, hash(value))
    assert value == values()[index]
    with pytest.raises(AttributeError):
        value.mean = 1


def test_rollers_tallies_and_errors_pickle():
    roller = dc.Roller("x")
    tally = tally_of(roller.roll("2d6"))
    assert pickle.loads(pickle.dumps(roller)).roll("9d20") == roller.roll("9d20")
    assert pickle.loads(pickle.dumps(tally)) == tally
    assert pickle.loads(pickle.dumps(dc.dist("d6!"))).truncated == dc.dist("d6!").truncated
    with pytest.raises(dc.ParseError) as caught:
        dc.parse("d0")
    assert pickle.loads(pickle.dumps(caught.value)).span == (0, 2)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data


def test_html_keeps_typed_names_as_text():
    shown = [value for value in values(HOSTILE) if hasattr(value, "_repr_html_")]
    for value in [*shown, tally_of(*(v for v in shown if isinstance(v, dc.Roll)))]:
        page = Page(value._repr_html_())
        assert not page.tags & {"script", "style"} and "onload" not in page.attributes
        assert isinstance(value, dc.Dist) or HOSTILE in page.text
        assert isinstance(value, dc.Roll | dc.Build) or "svg" in page.tags


def test_huge_things_are_summarised():
    huge = [
        dc.dist("1000d100"),
        dc.dist("d6*1000000+d6"),
        dc.Roller(1).roll("5000d6"),
        dc.analyze(BUILDS / "paladin.toml", hp=90, objective="kill").policy,
    ]
    assert all(len(value._repr_html_()) < 60_000 for value in huge)


def test_charts_show_the_numbers():
    d = dc.dist("2d6")
    assert [bar.get_height() for bar in d.plot().patches] == [float(p) for _, p in d.items()]
    assert list(d.plot(kind="at_least").lines[0].get_ydata()) == pytest.approx(
        [float(d.at_least(x)) for x in range(2, 13)]
    )
    results = values(HOSTILE)
    table, time = results[10], results[9]
    assert list(table.plot().lines[0].get_ydata()) == [
        float(row.per_round) for row in table.rows[:17]
    ]
    assert time.plot().lines[0].get_ydata()[2] == float(time.by_round(3))
    overlay = dc.plot({"_a": d, r"$\bad{$": results[1]})
    overlay.figure.canvas.draw()
    assert len(overlay.get_legend().texts) == 2


def test_frames_and_arrays():
    d = dc.dist("2d6")
    assert d.to_pandas(exact=True).set_index("outcome").at_least[11] == Fraction(1, 12)
    assert d.to_numpy()[5].tolist() == [7, 1 / 6]
    table = dc.sweep([BUILDS / "rogue.toml", BUILDS / "paladin.toml"], ac=range(10, 26))
    frame = table.to_pandas()
    assert frame.shape[0] == table.to_numpy().shape[0] == 32
    assert frame.set_index(["build", "ac"])["mean"]["Rogue 5", 15] == 6969 / 400
    assert dc.analyze(BUILDS / "rogue.toml").policy.to_pandas().best.sum() == 4


def rogue_at(ac):
    return dc.sweep([BUILDS / "rogue.toml", BUILDS / "paladin.toml"], ac=[ac, ac + 1])


def test_other_processes():
    expected = [rogue_at(ac) for ac in (12, 18)]
    build = dc.Build.from_file(BUILDS / "rogue.toml")
    with multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn").Pool(
        2
    ) as pool:
        assert pool.map(rogue_at, [12, 18]) == expected
    assert joblib.Parallel(2)([joblib.delayed(dc.analyze)(build)]) == [dc.analyze(build)]
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster) as client,
    ):
        assert client.submit(dc.sweep, [build], ac=range(10, 20)).result() == dc.sweep(
            [build], ac=range(10, 20)
        )


def test_progress_is_reported_and_can_stop_the_work(capsys):
    with dc.progress():
        dc.dist("1000d100")
    assert capsys.readouterr().err.endswith("100%\n")

    def stop(done, expected):
        assert 0 < done <= expected
        raise TimeoutError

    with dc.progress(stop), pytest.raises(TimeoutError):
        dc.sweep(BUILDS / "paladin-20.toml", ac=range(10, 30))


def test_long_work_releases_the_gil():
    """This thread can only run between the worker's calls to its hook if the GIL is free."""
    started, ticks, seen = threading.Event(), [0], set()

    def work():
        with dc.progress(lambda *_: seen.add(ticks[0])):
            started.set()
            dc.dist("1000d400")

    interval, worker = sys.getswitchinterval(), threading.Thread(target=work)
    sys.setswitchinterval(100)
    try:
        worker.start()
        started.wait()
        while worker.is_alive():
            ticks[0] += 1
            worker.join(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert len(seen) > 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "work",
    [
        "dc.dist('3000d20kh1500', limits=big)",
        "dc.sweep(path, ac=range(900), limits=big)",
        "dc.analyze(path, rounds=40, limits=big).dist",
    ],
)
def test_ctrl_c_stops_long_work(work):
    code = f"""
import signal, dice_core as dc
signal.signal(signal.SIGINT, signal.default_int_handler)
big, path = dc.Limits(work=10**15), {str(BUILDS / "paladin-20.toml")!r}
with dc.progress(lambda done, expected: print(done / expected, flush=True)):
    {work}
print("finished")
"""
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        out, err = child.communicate()
    assert "KeyboardInterrupt" in err and "finished" not in out


@pytest.mark.parametrize(
    "path", sorted((ROOT / "examples/notebooks").glob("*.ipynb")), ids=lambda path: path.stem
)
def test_notebooks_run(path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    notebook = nbformat.read(path, as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": path.parent}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_a_sweep_shows_what_its_builds_play_for():
    builds = [
        {"name": "plain", "attacks": [{"to_hit": 7, "damage": "1d8+4"}]},
        {"name": "power\n", "attacks": [{"to_hit": 2, "damage": "1d8+14"}]},
    ]
    table = dc.sweep(builds, ac=[18, 19], hp=10)
    assert table.plot().get_ylabel() == "damage per round"
    header, first, *_, crossing = str(table).splitlines()
    assert header.split() == ["build", "ac", "hp", "mean", "per", "round", "kill"]
    assert first.split()[:5] == ["plain", "18", "10", "4.48", "4.48"]
    assert crossing.startswith("plain overtakes power") and crossing.endswith("at ac 19, hp 10")
    for_the_kill = dc.sweep(builds, ac=[18, 19], hp=10, objective="kill")
    assert for_the_kill.plot().get_ylabel() == "chance to kill"
    with pytest.raises(dc.DiceError, match="kill_chance"):
        table.plot(y="kill")


def test_many_lines_get_a_legend_beside_the_chart_and_all_look_different():
    ax = dc.sweep(dc.presets().values(), level=[1, 2]).plot()
    ax.figure.canvas.draw()
    legend, page = ax.get_legend().get_window_extent(), ax.figure.bbox
    assert ax.get_xlabel() == "level" and ax.bbox.x1 <= legend.x0 and legend.x1 <= page.x1
    assert page.y0 <= legend.y0 and legend.y1 <= page.y1
    assert len({(line.get_color(), line.get_linestyle()) for line in ax.lines}) == 13


def test_worth_prints_as_a_table_and_is_still_a_mapping():
    worth = dc.analyze(dc.Build.preset("warlock_baseline"), level=5).worth()
    assert str(worth).split()[:4] == ["feature", "worth", "Eldritch", "Blast"]
    assert "<table" in worth._repr_html_() and worth["Hex"] * 10 == 49


def test_a_fault_at_one_level_of_a_sweep_names_its_line(tmp_path):
    path = tmp_path / "half.toml"
    path.write_text('[[attacks]]\nto_hit = "auto"\ndamage = 1\ncount = "@level / 2"\n')
    for build in [path, dc.Build.from_file(path)]:
        with pytest.raises(dc.BuildError, match="3/2 at level 3") as fault:
            dc.sweep(build, level=[2, 3])
        assert (fault.value.key, fault.value.line) == ("builds[0].attacks[0].count", 4)


def test_small_tables_stand_side_by_side():
    ax = dc.plot([dc.dist("d4"), dc.dist("2d2"), dc.dist("d3")])
    edges = sorted((bar.get_x(), bar.get_x() + bar.get_width()) for bar in ax.patches)
    assert all(right <= left + 1e-9 for (_, right), (left, _) in pairwise(edges))
    assert [round(bar.get_center()[0]) for bar in ax.containers[1]] == [2, 3, 4]
