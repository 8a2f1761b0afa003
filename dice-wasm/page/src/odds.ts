// The odds tab: notation or an AnyDice program, as bars and a table.

import { recall, remember } from "./address.js";
import { MOST_SERIES, chances } from "./chart.js";
import {
  type Child,
  box,
  button,
  card,
  download,
  fill,
  folded,
  notes,
  percent,
  remark,
  table,
} from "./dom.js";
import { choice, lines } from "./fields.js";
import { Job } from "./job.js";
import type { Odds } from "./odds-tasks.js";
import type { Row } from "./rows.js";

const MEASURES = { exactly: "Exactly", atLeast: "At least", atMost: "At most" };
type Measure = keyof typeof MEASURES;

const EXAMPLES = {
  "Ability scores": "3d6\n4d6kh3",
  Advantage: "1d20 # normal\n2d20kh1 # advantage\n2d20kl1 # disadvantage",
  "An AnyDice program":
    'loop N over {2..4} {\n  output [count {5, 6} in Nd6] named "hits on [N]d6"\n}',
};

function chancesTable(rows: Row[]): HTMLElement {
  const cells = (row: Row): string[] => [
    row.low === row.high ? `${row.low}` : `${row.low} to ${row.high}`,
    ...[row.exactly, row.atLeast, row.atMost].map(percent),
  ];
  return table(["Outcome", ...Object.values(MEASURES)], rows.map(cells));
}

/** Its table is made when it is opened. */
function foldedTable({ name, rows }: Odds["outputs"][number]): HTMLElement {
  const fold = folded(name);
  fold.addEventListener(
    "toggle",
    () => {
      fold.append(chancesTable(rows));
    },
    { once: true },
  );
  return fold;
}

function shown({ outputs, notes: sentences }: Odds, measure: Measure): Child[] {
  const filled = outputs.filter(({ rows }) => rows.length > 0);
  const [drawn, others] = [filled.slice(0, MOST_SERIES), filled.slice(MOST_SERIES)];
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
        others.length > 0 && remark(`The first ${MOST_SERIES} outputs are drawn.`),
        table(
          ["Output", "Mean", "Deviation", "Range"],
          outputs.map(({ name, facts }) => [name, ...facts]),
        ),
      ),
    ...drawn.map(({ name, rows }) => card(name, chancesTable(rows))),
    others.length > 0 && card("The other outputs", ...others.map(foldedTable)),
  ];
}

export function oddsTab(): HTMLElement {
  const inputs = recall("odds", { source: EXAMPLES["Ability scores"], measure: "exactly" });
  if (!Object.hasOwn(MEASURES, inputs.measure)) inputs.measure = "exactly";
  const results = box("stack");
  let odds: Odds | undefined;

  const job = new Job("odds", [results], async () => {
    odds = await job.runner.run("odds", inputs.source);
    job.show(results, ...shown(odds, inputs.measure as Measure));
  });
  const exporting = new Job("export", [], async () => {
    download("odds.csv", await exporting.runner.run("oddsCsv", inputs.source));
  });

  const editor = lines(
    "Dice notation, one roll to a line, or an AnyDice program",
    inputs,
    "source",
    9,
  );
  const measure = choice("Show", inputs, "measure", MEASURES);
  const write = (source: string): void => {
    const area = editor.querySelector("textarea") as HTMLTextAreaElement;
    area.value = source;
    area.dispatchEvent(new Event("input", { bubbles: true }));
  };
  let own = "";
  const undo = button("Back to my own", () => {
    write(own);
    undo.hidden = true;
  });
  undo.hidden = true;
  const example = ([name, source]: [string, string]): HTMLElement =>
    button(name, () => {
      if (!Object.values(EXAMPLES).includes(inputs.source))
        [own, undo.hidden] = [inputs.source, false];
      write(source);
    });
  const controls = card(
    "Dice",
    editor,
    job.element,
    box(
      "fields",
      measure,
      button("Export CSV", () => {
        exporting.start();
      }),
    ),
    exporting.element,
    remark("Examples"),
    box("buttons", ...Object.entries(EXAMPLES).map(example), undo),
  );

  editor.addEventListener("input", () => {
    odds = undefined;
    exporting.reset();
    job.start();
  });
  measure.addEventListener(
    "input",
    () => odds && fill(results, ...shown(odds, inputs.measure as Measure)),
  );
  controls.addEventListener("input", () => {
    remember("odds", inputs);
  });
  job.open();
  return box("columns", controls, results);
}
