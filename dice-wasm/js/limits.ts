// Bounds on the size of a job.

import { json } from "./convert.js";
import { untrusted_limits } from "./native.js";

type Limit =
  "text" | "nesting" | "dice" | "sides" | "draws" | "memory" | "states" | "work" | "threads";

/** Bounds on the size of a job. One that is left out has its default. */
export type Limits = Readonly<Partial<Record<Limit, number>>>;

export interface LimitOptions {
  limits?: Limits;
}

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
