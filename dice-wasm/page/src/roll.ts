// The roll tab.

import { type Die, Limits, type Modifier, type Roll, Roller, type Term } from "dice-core";

import { recall, remember } from "./address.js";
import {
  type Child,
  box,
  button,
  card,
  el,
  errorBox,
  fill,
  messageOf,
  notes,
  remark,
} from "./dom.js";
import { text } from "./fields.js";
import { withDie, withMode } from "./roll-edits.js";
import { store, stored } from "./storage.js";
import { tallyCard } from "./tally.js";

const SIDES = [4, 6, 8, 10, 12, 20, 100];

/** The places of the dice that are taken away. */
function subtracted(terms: Term[], outerSign = 1): number[] {
  return terms.flatMap(({ sign, dice, kind, terms: inner }) => [
    ...(sign * outerSign < 0 ? dice : []),
    ...(kind === "dice" ? [] : subtracted(inner, sign * outerSign)),
  ]);
}

function dieTile({ kind, faces, value, kept, score }: Die, isSubtracted: boolean): HTMLElement {
  const rerolled = faces.filter((face) => face.rerolled).map((face) => face.value);
  const marks = [
    kind,
    !kept && "dropped",
    rerolled.length > 0 && `rerolled ${rerolled.join(", ")}`,
    faces.some((face) => face.exploded) && "exploded",
    score && (score > 0 ? "success" : "failure"),
  ];
  return el(
    "li",
    { className: kept ? "" : "dropped" },
    el("b", {}, `${isSubtracted ? -value : value}`),
    el("small", {}, marks.filter(Boolean).join(" · ")),
  );
}

function modifierTile({ value, label }: Modifier): HTMLElement {
  return el(
    "li",
    { className: "modifier" },
    el("b", {}, `${+value < 0 ? "" : "+"}${value.toString()}`),
    el("small", {}, label ?? "modifier"),
  );
}

function shown(roll: Roll): Child[] {
  const minus = new Set(subtracted(roll.terms));
  return [
    el(
      "ul",
      { className: "dice" },
      ...roll.dice.map((die, place) => dieTile(die, minus.has(place))),
      ...roll.modifiers.map(modifierTile),
    ),
    remark(roll.expr.toString()),
    notes(roll.expr.notes),
  ];
}

/** After a reload a seed goes on where it was, since its earlier rolls are in the tally. */
function rollerFor(seed: string): Roller {
  const saved = stored("sessionStorage", "roller");
  const earlier = seed && typeof saved === "string" ? Roller.restore(saved) : undefined;
  return earlier?.seed === seed
    ? earlier
    : new Roller({ seed: seed || undefined, limits: Limits.untrusted() });
}

export function rollTab(): HTMLElement {
  const inputs = recall("roll", { notation: "1d20 + 5", seed: "" });
  const [notation, seed] = [
    text("Notation", inputs, "notation", "such as 4d6kh3"),
    text("Seed (optional)", inputs, "seed"),
  ];
  const [total, details, errors, origin] = [
    el("output", { className: "total", ariaLabel: "Total" }, "–"),
    box("details"),
    errorBox(),
    remark(""),
  ];
  const tally = tallyCard();
  let roller: Roller | undefined;

  const attempt = (action: () => void): void => {
    try {
      action();
    } catch (error) {
      fill(errors, messageOf(error));
    }
  };
  const tellOfSeed = (): void => {
    origin.textContent = inputs.seed
      ? "Seeded rolls: this seed gives the same sequence on any device, and in Python. Anyone who knows it can foresee them."
      : "Random rolls, from this device's secure source (crypto.getRandomValues).";
  };
  const roll = (event: Event): void => {
    event.preventDefault();
    for (const old of [total, details]) old.classList.add("stale");
    attempt(() => {
      const result = (roller ??= rollerFor(inputs.seed)).roll(inputs.notation);
      fill(details, ...shown(result)).classList.remove("stale");
      fill(total, `${result.total}`).classList.remove("stale");
      fill(errors);
      if (inputs.seed) store("sessionStorage", "roller", roller.save());
      tally.record(result);
    });
  };
  const editor = (name: string, edit: (old: string) => string): HTMLElement =>
    button(name, () => {
      attempt(() => {
        const field = notation.querySelector("input") as HTMLInputElement;
        field.value = edit(field.value);
        field.dispatchEvent(new Event("input", { bubbles: true }));
      });
    });

  const form = el(
    "form",
    {
      className: "stack",
      onsubmit: roll,
      oninput: () => {
        remember("roll", inputs);
        fill(errors);
      },
    },
    box("entry", notation, el("button", { className: "primary" }, "Roll")),
    errors,
    total,
    box(
      "buttons",
      ...SIDES.map((sides) => editor(`d${sides}`, (old) => withDie(old, sides))),
      editor("Advantage", (old) => withMode(old, "advantage")),
      editor("Disadvantage", (old) => withMode(old, "disadvantage")),
      editor("Clear", () => ""),
    ),
  );
  seed.addEventListener("input", () => {
    roller = undefined;
    store("sessionStorage", "roller", null);
    tellOfSeed();
  });
  tellOfSeed();
  form.append(details, seed, origin);
  return box("columns", card("Dice", form), tally.element);
}
