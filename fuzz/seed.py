"""Starts each corpus from the project's own cases, examples and saved samples."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).parents[1]
CASES = ROOT / "dice-core/tests/cases"


def read(pattern: str) -> list[str]:
    return [path.read_text(encoding="utf-8") for path in sorted(ROOT.glob(pattern))]


def seed(target: str, inputs: Iterable[str]) -> None:
    corpus = ROOT / "fuzz/corpus" / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(inputs):
        (corpus / f"seed-{number}").write_text(text, encoding="utf-8")


notation = re.findall(r"`([^`\n]+)`", read("docs/notation.md")[0])
notation += re.findall(r'"([^"\n]*d[^"\n]*)"', read("dice-core/tests/it/notation.rs")[0])
notation += [row["text"] for row in json.loads(read("dice-core/tests/cases/dialects.json")[0])]
seed("messages", [f"hits [[{text} + @a]] or [[@{{b}}d?{{c|6}}]]\n{text}\n2" for text in notation])
for name in ("parse_default", "parse_roll20", "parse_foundry", "parse_avrae", "evaluate"):
    seed(name, notation)

rows = json.loads((CASES / "builds.json").read_text(encoding="utf-8"))
in_docs = re.findall(r"```toml\n(.*?)```", "".join(read("docs/*.md")), re.DOTALL)
seed("builds", read("examples/builds/*") + in_docs + [json.dumps(row["build"]) for row in rows])
seed("bestiaries", read("examples/*.csv") + read("dice-core/tests/saved/*/bestiary.*"))
seed("saved", read("dice-core/tests/saved/*/*.json"))
seed("imports", read("fuzz/seeds/*.json"))
seed("stat_blocks", read("dice-core/tests/cases/stat-blocks/*"))
programs = re.findall(r"(.*) => ", read("dice-core/tests/it/anydice.rs")[0])
seed("anydice", [text if "output" in text else f"output {text}" for text in programs])
