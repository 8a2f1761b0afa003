// The controls of the encounter tab. `redraw` is for a change that adds or removes controls.

import { Build, presets } from "dice-core";

import {
  type Child,
  box,
  button,
  card,
  el,
  errorBox,
  fill,
  folded,
  messageOf,
  notes,
  remark,
} from "./dom.js";
import {
  type Character,
  type EncounterInputs,
  type Enemy,
  type FightInputs,
  character,
  enemy,
} from "./encounter-inputs.js";
import type { Listing, Outline, Summary } from "./encounter-tasks.js";
import { choice, filePicker, lines, text, toggle } from "./fields.js";

const MOST_MATCHES = 12;

export interface Form {
  inputs: EncounterInputs;
  redraw: () => void;
  /** Each is called with every new outline, until the form is drawn anew. */
  watchers: ((outline: Outline) => void)[];
  catalogue: () => Promise<Listing[]>;
  watch: (fight: number) => void;
  fit: (fight: number, place: number) => void;
}

function remover<T>(list: T[], item: T, what: string, { redraw }: Form): HTMLElement {
  const remove = (): void => {
    list.splice(list.indexOf(item), 1);
    redraw();
  };
  return button("Remove", remove, `Remove ${what}`);
}

/** A creature's numbers and what it lacks, which follow the inputs. */
function summary(
  of: (outline: Outline) => Summary | undefined,
  { watchers }: Form,
  title?: HTMLElement,
): HTMLElement {
  const element = box("summary");
  watchers.push((outline) => {
    const { name = "", line = "", notes: lacks = [], html = "" } = of(outline) ?? {};
    if (title && name) fill(title, name);
    // The core escapes every name.
    fill(
      element,
      line && folded(line, el("div", { className: "scrolls", tabIndex: 0, innerHTML: html })),
      notes(lacks),
    );
  });
  return element;
}

function characterRow(own: Character, place: number, form: Form): HTMLElement {
  const classes = Object.keys(presets()).map((key) => key.replace(/_\d+$/, ""));
  const titles = Object.fromEntries(
    classes.map((name) => [name, name.replace(/^./, (first) => first.toUpperCase())]),
  );
  const title = el("b", {}, "A character");
  const fields = own.className
    ? [choice("Class", own, "className", titles), text("Level", own, "level")]
    : [title, el("span")];
  return box(
    "creature",
    box("row", ...fields, remover(form.inputs.party, own, `character ${place + 1}`, form)),
    summary(({ party }) => party[place], form, title),
  );
}

function partyCard(form: Form): HTMLElement {
  const [{ party }, errors] = [form.inputs, errorBox()];
  const add = (): void => {
    party.push(character("fighter", party.at(-1)?.level || "3"));
    form.redraw();
  };
  const open = async (files: File[]): Promise<void> => {
    const faults = [];
    for (const file of files) {
      try {
        party.push(character("", "", JSON.stringify(Build.read(await file.text()))));
      } catch (error) {
        faults.push(`${file.name}: ${messageOf(error)}`);
      }
    }
    if (faults.length < files.length) form.redraw();
    fill(document.querySelector("#party .error") ?? errors, faults.join("\n"));
  };
  const element = card(
    "Party",
    ...party.map((own, place) => characterRow(own, place, form)),
    box(
      "buttons",
      button("Add a class", add),
      ...filePicker("Add from files", (files) => void open(files), true),
    ),
    errors,
    remark("Or drop files here: a Foundry export, a D&D Beyond character or a build file."),
  );
  element.id = "party";
  element.ondragover = (event) => {
    event.preventDefault();
  };
  element.ondrop = (event) => {
    event.preventDefault();
    void open([...(event.dataTransfer?.files ?? [])]);
  };
  return element;
}

function enemyRow(own: Enemy, [fight, place]: [number, number], form: Form): HTMLElement {
  const all = form.inputs.fights[fight]?.enemies ?? [];
  const title = el("b", {}, own.name.replaceAll("_", " ") || "A pasted monster");
  const fit = button(
    "How many?",
    () => {
      form.fit(fight, place);
    },
    `How many of enemy ${place + 1}?`,
  );
  return box(
    "creature",
    box(
      "row",
      title,
      text("Number", own, "count"),
      box("buttons", fit, remover(all, own, `enemy ${place + 1}`, form)),
    ),
    !own.name && lines("Stat block", own, "block", 6),
    summary(({ fights }) => fights[fight]?.enemies[place], form, title),
  );
}

/** Each word is a challenge rating, or a part of the name or the type. */
function matches({ name, challenge, type }: Listing, query: string): boolean {
  const words = query
    .toLowerCase()
    .replace(/\bcr\s*(?=\d)/, "")
    .split(/\s+/)
    .filter(Boolean);
  return words.every((word) =>
    /^[\d/]+$/.test(word) ? word === challenge : `${name} ${type}`.toLowerCase().includes(word),
  );
}

function search({ enemies }: FightInputs, form: Form): HTMLElement {
  const [query, found] = [{ text: "" }, box("buttons")];
  const field = text(
    "Add a monster by name, challenge rating or type",
    query,
    "text",
    "such as dragon, or undead 3",
  );
  const offer = ({ key, name, challenge }: Listing): HTMLElement =>
    button(`${name} (CR ${challenge})`, () => {
      enemies.push(enemy(key, "1"));
      form.redraw();
    });
  const show = (all: Listing[]): void => {
    const own = query.text.trim() ? all.filter((listing) => matches(listing, query.text)) : [];
    own.sort((a, b) => a.name.length - b.name.length);
    const more = own.length > MOST_MATCHES && remark(`and ${own.length - MOST_MATCHES} more`);
    fill(
      found,
      ...own.slice(0, MOST_MATCHES).map(offer),
      more,
      query.text.trim() && own.length === 0 && remark("No monster fits that."),
    );
  };
  const update = (event: Event): void => {
    event.stopPropagation();
    form
      .catalogue()
      .then(show, (error: unknown) => fill(found, fill(errorBox(), messageOf(error))));
  };
  field.addEventListener("input", update);
  field.addEventListener("focusin", update);
  return box("stack", field, found);
}

function fightCard(own: FightInputs, fight: number, form: Form): HTMLElement {
  const [{ fights }, label] = [form.inputs, el("p", { className: "label" })];
  form.watchers.push((outline) => fill(label, outline.fights[fight]?.label));
  const paste = (): void => {
    own.enemies.push(enemy("", "1"));
    form.redraw();
  };
  return card(
    fights.length > 1 ? `Fight ${fight + 1}` : "Enemies",
    fight > 0 && toggle("A short rest comes first", own, "restBefore"),
    ...own.enemies.map((one, place) => enemyRow(one, [fight, place], form)),
    label,
    search(own, form),
    box(
      "buttons",
      button("Paste a stat block", paste),
      button("Watch a fight", () => {
        form.watch(fight);
      }),
      fights.length > 1 && remover(fights, own, `fight ${fight + 1}`, form),
    ),
  );
}

function assumptionsCard({ inputs }: Form): HTMLElement {
  return card(
    "Assumptions",
    box(
      "fields roomy",
      choice("Surprised", inputs, "surprised", {
        "": "Nobody",
        party: "The party",
        enemies: "The enemies",
      }),
      choice("Everyone stands", inputs, "spread", {
        close: "Close",
        normal: "As usual",
        wide: "Wide apart",
      }),
      choice("Enemies attack", inputs, "focus", {
        random: "At random",
        weakest: "The weakest",
        best: "Cleverly",
      }),
      choice("Search the rules of", inputs, "edition", { 2024: "2024", 2014: "2014" }),
      text("Risk of a death to allow, %", inputs, "risk"),
    ),
  );
}

export function encounterForm(form: Form): Child[] {
  const addFight = (): void => {
    form.inputs.fights.push({ restBefore: false, enemies: [] });
    form.redraw();
  };
  return [
    partyCard(form),
    ...form.inputs.fights.map((own, fight) => fightCard(own, fight, form)),
    button("Add another fight to the day", addFight),
    assumptionsCard(form),
  ];
}
