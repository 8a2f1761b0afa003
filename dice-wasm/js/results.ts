// What all results share: their views, and reports that arrive as JSON.

import { json, known, optionalJson, safe, string } from "./convert.js";
import { type Fraction, fraction } from "./fraction.js";
import type { Handle, Native } from "./handle.js";
import { untrusted_limits } from "./native.js";

/** Bounds on the size of a job. One that is left out has its default. */
export type Limits = Readonly<
  Partial<
    Record<
      "text" | "nesting" | "dice" | "sides" | "draws" | "memory" | "states" | "work" | "threads",
      number
    >
  >
>;

export interface LimitOptions {
  limits?: Limits;
}

/** The arguments of a native `restore`. With no limits, state keeps those that it was saved with. */
export function restoring(saved: string, options: LimitOptions): [string, string | undefined] {
  return [string("saved", saved), optionalJson(known(options, "limits").limits)];
}

/** A number that is read exactly: `0.3`, `"30%"`, `"3/10"` or a fraction. */
export type Exact = number | string | Fraction;

/** The limits for text from strangers: a fraction of a second and a few megabytes. */
export const Limits = {
  /**
   * @example
   * assert.throws(() => dc.dist("5000d6", { limits: dc.Limits.untrusted() }), { kind: "limit" });
   */
  untrusted(changes: Limits = {}): Limits {
    return {
      ...(JSON.parse(untrusted_limits()) as Limits),
      ...(JSON.parse(json(changes)) as Limits),
    };
  },
};

/** What the text and the HTML show, as plain data. Each part has a `kind`. */
export interface Summary {
  title: string | null;
  notes: string[];
  sections: { heading: string | null; parts: ({ kind: string } & Record<string, unknown>)[] }[];
}

export interface Viewable extends Native {
  view(form: string): string;
}

export abstract class Shown {
  readonly #handle: Handle<Viewable>;

  /** @internal */
  constructor(handle: Handle<Viewable>) {
    this.#handle = handle;
  }

  /** @internal */
  get native(): Viewable {
    return this.#handle.get();
  }

  /** The result as lines of plain text. */
  toText(): string {
    return this.native.view("text");
  }

  /** The result as a fragment of HTML, with its charts as SVG. Users' text is escaped. */
  toHtml(): string {
    return this.native.view("html");
  }

  summary(): Summary {
    return JSON.parse(this.native.view("json")) as Summary;
  }

  toString(): string {
    return this.toText();
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}

/** The fields that hold fractions, and those whose keys are users' names. */
const FRACTIONS = new Set([
  "chance",
  "subtotal",
  "value",
  "expected",
  "miss",
  "hit",
  "crit",
  "loss",
  "worth",
  "mean",
  "per_round",
  "kill_chance",
  "win",
  "anyone_drops",
  "stalemate",
  "mean_rounds",
  "drops",
  "dealt",
  "taken",
  "outcomes",
  "fires",
  "spent",
]);
const BY_NAME = new Set(["outcomes", "fires", "spent", "counters", "params", "rulings"]);
const FLOATS = new Set(["chi_squared"]);

function revived(value: unknown, field: string): unknown {
  if (Array.isArray(value)) return value.map((item) => revived(item, field));
  if (typeof value === "string")
    return FRACTIONS.has(field) && /^-?\d/.test(value) ? fraction(value) : value;
  if (typeof value === "number")
    return Number.isInteger(value) && !FLOATS.has(field) ? safe(value) : value;
  if (typeof value !== "object" || value === null) return value;
  const entry = ([key, item]: [string, unknown]): [string, unknown] =>
    BY_NAME.has(field)
      ? [key, revived(item, field)]
      : [key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), revived(item, key)];
  return Object.fromEntries(Object.entries(value).map(entry));
}

/** A report of the core, with fractions, and with its fields in camel case. */
export function report(text: string): unknown {
  return revived(JSON.parse(text), "");
}

/** Lists or a table by name, in which every string is a fraction. */
export function fractions(text: string): unknown {
  return revived(JSON.parse(text), "spent");
}
