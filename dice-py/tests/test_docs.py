"""The examples in the README and the manual run as printed."""

import doctest
import re
import shlex

import pytest

import dice_core as dc
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert (
        doctest.testfile(
            str(page), module_relative=False, optionflags=flags, encoding="utf-8"
        ).failed
        == 0
    )
    text = page.read_text(encoding="utf-8")
    for file in re.findall(r"```toml\n(.*?)```", text, re.DOTALL):
        if "\nparty = " in file:
            assert (dc.Day if "\nfights = " in file else dc.Encounter).from_toml(file).simulate(
                20
            ).win > 0
        else:
            assert dc.analyze(dc.Build.from_toml(file)).mean > 0
    for command in re.findall(r"^\$ (dice .*)", text, re.MULTILINE):
        assert dc._native.command(shlex.split(command)) == 0
    for link in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / link).exists(), link
