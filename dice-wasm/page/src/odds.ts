// The odds tab: notation or an AnyDice program, as bars and a table.

import { recall, remember } from "./address.js";
import { MOST_SERIES, chances } from "./chart.js";
import {
  type Child,
  box,
  button,
  card,
  download,
  errorBox,
  fill,
  notes,
  percent,
  remark,
  table,
} from "./dom.js";
import { choice, lines } from "./fields.js";
import { Runner, onPause } from "./runner.js";
import type { Odds, Row } from "./tasks.js";

const MEASURES = { exactly: "Exactly", atLeast: "At least", atMost: "At most" };
type Measure = keyof typeof MEASURES;

const EXAMPLES = {
  "Ability scores": "3d6\n4d6kh3",
  Advantage: "1d20 # normal\n2d20kh1 # advantage\n2d20kl1 # disadvantage",
  "An AnyDice program":
    'loop N over {2..4} {\n  output [count {5, 6} in Nd6] named "hits on [N]d6"\n}',
};

function chancesTable(name: string, rows: Row[]): HTMLElement {
  const cells = (row: Row): string[] => [
    row.low === row.high ? `${row.low}` : `${row.low} to ${row.high}`,
    ...[row.exactly, row.atLeast, row.atMost].map(percent),
  ];
  return card(name, table(["Outcome", ...Object.values(MEASURES)], rows.map(cells)));
}

function shown({ outputs, notes: sentences }: Odds, measure: Measure): Child[] {
  const drawn = outputs.filter(({ rows }) => rows.length > 0).slice(0, MOST_SERIES);
  const series = drawn.map(({ name, rows }) => ({
    name,
    points: rows.map((row) => [row.low, row[measure]] as const),
  }));
  const isGrouped = drawn.some(({ rows }) => rows.some((row) => row.low < row.high));
  return [
    notes(sentences),
    outputs.length > 0 &&
      card(
        `Chances: ${MEASURES[measure].toLowerCase()}`,
        chances("outcome", series),
        isGrouped &&
          remark("Outcomes are grouped where there are very many. The CSV has each one."),
        outputs.length > MOST_SERIES &&
          remark(`The first ${MOST_SERIES} outputs are drawn. The CSV has all of them.`),
        table(
          ["Output", "Mean", "Deviation", "Range"],
          outputs.map(({ name, facts }) => [name, ...facts]),
        ),
      ),
    ...drawn.map(({ name, rows }) => chancesTable(name, rows)),
  ];
}

export function oddsTab(): HTMLElement {
  const inputs = recall("odds", { source: EXAMPLES["Ability scores"], measure: "exactly" });
  if (!Object.hasOwn(MEASURES, inputs.measure)) inputs.measure = "exactly";
  const [results, errors, runner] = [box("stack"), errorBox(), new Runner()];
  let odds: Odds = { outputs: [], notes: [] };

  const draw = (): HTMLElement => fill(results, ...shown(odds, inputs.measure as Measure));
  const solve = onPause(async () => {
    results.classList.add("stale");
    odds = await runner.run("odds", inputs.source);
    draw().classList.remove("stale");
  }, errors);
  const exportCsv = onPause(async () => {
    download("odds.csv", await runner.run("oddsCsv", inputs.source));
  }, errors);

  const editor = lines(
    "Dice notation, one roll to a line, or an AnyDice program",
    inputs,
    "source",
    9,
  );
  const measure = choice("Show", inputs, "measure", MEASURES);
  const example = ([name, source]: [string, string]): HTMLElement =>
    button(name, () => {
      const area = editor.querySelector("textarea") as HTMLTextAreaElement;
      area.value = source;
      area.dispatchEvent(new Event("input", { bubbles: true }));
    });
  const controls = card(
    "Dice",
    editor,
    errors,
    box("fields", measure, button("Export CSV", exportCsv)),
    remark("Examples"),
    box("buttons", ...Object.entries(EXAMPLES).map(example)),
  );

  editor.addEventListener("input", solve);
  measure.addEventListener("input", draw);
  controls.addEventListener("input", () => {
    remember("odds", inputs);
  });
  solve();
  return box("columns", controls, box("stack", runner.status, results));
}
