"""Fails if a file of dice-core uses a later layer, or if files import one another in a circle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "dice-core/src"

# As in docs/architecture.md. The modules of one layer may use one another.
LAYERS = [
    "macros error limits fraction data parallel",
    "distribution",
    "notation",
    "pools",
    "anydice",
    "roll",
    "attack",
    "rules",
    "build",
    "analysis",
    "character",
    "monster",
    "load",
    "encounter",
    "fight",
    "world director ladder",
    "view saved",
    "request",
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}

Names = tuple[str, ...]


def module_of(path: Path) -> Names:
    parts = path.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def flattened(tree: str) -> Iterator[str]:
    """The paths in `a::{b, c::{d as e}}`."""
    inner = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if inner is None:
        yield from filter(None, (path.strip() for path in tree.split(",")))
    else:
        paths = ",".join(inner[1] + path for path in flattened(inner[2]))
        yield from flattened(tree[: inner.start()] + paths + tree[inner.end() :])


class Module:
    def __init__(self, path: Path) -> None:
        self.name = module_of(path)
        code = re.sub(r"//.*|(?<=pub)\(in [\w:]+\)", "", path.read_text(encoding="utf-8")).split(
            "#[cfg(test)]\nmod"
        )[0]
        self.uses: list[Names] = []
        self.passes_on: dict[str, Names] = {}
        self.imported: dict[str, Names] = {}
        # The children that it passes on with `*`.
        self.wholes: list[str] = []
        statement = re.compile(r"^( *)(pub(?:\(\w+\))? )?use ([^;]*);", re.MULTILINE)
        for indent, public, tree in statement.findall(code):
            for written in flattened(tree):
                target, _, alias = written.partition(" as ")
                names = tuple(target.split("::"))
                # Within an inline module, `super` is the file itself.
                if indent and names[0] == "super":
                    continue
                self.imported[alias or names[-1]] = names
                if public and names[-1] == "*":
                    self.wholes.append(names[-2])
                elif public:
                    self.passes_on[alias or names[-1]] = names
                else:
                    self.uses.append(names)
        rest = statement.sub("", code)
        self.defines = set(re.findall(r"\b(?:struct|enum|fn|const|type|trait) (\w+)", rest))
        self.uses += [tuple(p.split("::")) for p in re.findall(r"\b\w+(?:::\w+)+", rest)]
        self.uses += [
            p for name, p in self.passes_on.items() if re.search(rf"(?<!mod )\b{name}\b", rest)
        ]

    def has(self, name: str) -> bool:
        return name in self.passes_on or name in self.defines


MODULES = {module_of(path): Module(path) for path in SOURCE.rglob("*.rs")}


def home(here: Names, path: Names) -> Names | None:
    """The module that defines what `path` names, as seen from `here`; None for another crate's."""
    if path[0] not in ("crate", "self", "super") and (*here, path[0]) not in MODULES:
        return None
    for place, name in enumerate(path):
        if name in ("crate", "self", "super"):
            here = {"crate": (), "self": here, "super": here[:-1]}[name]
        elif (*here, name) in MODULES:
            here = (*here, name)
        elif len(MODULES[here].imported.get(name, ())) > 1:
            return home(here, MODULES[here].imported[name] + path[place + 1 :])
        else:
            within = [(*here, child) for child in MODULES[here].wholes]
            child = next((own for own in within if MODULES[own].has(name)), None)
            return home(child, ("self", *path[place:])) if child else here
    return here


def faults() -> Iterator[str]:
    uses = {
        name: {found for path in module.uses if (found := home(name, path)) and found != name}
        for name, module in MODULES.items()
        if name
    }
    for name, used in uses.items():
        for other in used:
            if RANK[other[0]] > RANK[name[0]]:
                yield f"{'::'.join(name)} uses {'::'.join(other)}, of a later layer"
    while True:
        try:
            TopologicalSorter(uses).prepare()
            return
        except CycleError as error:
            circle = error.args[1]
            yield "a circle: " + " <- ".join("::".join(name) for name in circle)
            uses[circle[1]].discard(circle[0])


if __name__ == "__main__":
    sys.exit("\n".join(sorted(faults())) or None)
