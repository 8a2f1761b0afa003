// The worker's tasks for the damage tab.

import { Build, type Fraction, analyze, sweep } from "dice-core";

import {
  type BuildInputs,
  type DamageInputs,
  buildOf,
  nameOf,
  oneAttackOf,
  withFormLabels,
} from "./damage-inputs.js";
import { targetNotes } from "./damage-notes.js";
import { type Row, chanceOf, rowsOf } from "./rows.js";

const ACS = Array.from({ length: 21 }, (_, index) => 8 + index);

export interface Figure {
  rounded: string;
  exact: string;
}

function figure(value: Fraction): Figure {
  return { rounded: value.toFixed(2), exact: value.toString() };
}

/** What `work` gives for each build. An error says which build it is in. */
function eachBuild<T>(inputs: DamageInputs, work: (own: BuildInputs, build: Build) => T): T[] {
  return inputs.builds.map((own) => {
    try {
      return work(own, buildOf(own, inputs));
    } catch (cause) {
      throw new Error(`${nameOf(own, inputs)}. ${withFormLabels((cause as Error).message, own)}`, {
        cause,
      });
    }
  });
}

export interface Damage {
  name: string;
  rounds: number;
  perRound: Figure;
  oneAttack: Figure | undefined;
  attacks: { name: string; miss: number; hit: number; crit: number; lands: number }[];
  play: string[];
  notes: string[];
}

export function damage(inputs: DamageInputs): Damage[] {
  return eachBuild(inputs, (own, build) => {
    const [analysis, single] = [analyze(build), oneAttackOf(own, inputs)];
    return {
      name: nameOf(own, inputs),
      rounds: analysis.byRound.length,
      perRound: figure(analysis.perRound),
      oneAttack: single && figure(analyze(single).mean),
      attacks: analysis.attacks.map(({ name, miss, hit, crit }) => ({
        name,
        miss: chanceOf(miss),
        hit: chanceOf(hit),
        crit: chanceOf(crit),
        lands: 1 - chanceOf(miss),
      })),
      play: analysis.policy.sentences,
      notes: [
        ...analysis.notes.map((note) => withFormLabels(note, own)),
        ...targetNotes(own, inputs),
      ],
    };
  });
}

export interface DamageChart {
  name: string;
  rounds: number;
  rows: Row[];
  byAc: [number, number][];
}

export function damageCharts(inputs: DamageInputs): DamageChart[] {
  return eachBuild(inputs, (own, build) => {
    const { byRound, dist } = analyze(build);
    const byAc = sweep(build, { ac: ACS }).rows.map((row): [number, number] => [
      row.ac ?? 0,
      +row.perRound,
    ]);
    return { name: nameOf(own, inputs), rounds: byRound.length, rows: rowsOf(dist), byAc };
  });
}

/** One build as a file, if it is sound. */
export function buildFile({ inputs, index }: { inputs: DamageInputs; index: number }): string {
  const own = { ...inputs, builds: inputs.builds.slice(index, index + 1) };
  const checked = (_: BuildInputs, build: Build): string => {
    Build.notes(build);
    return Build.toToml(build);
  };
  return eachBuild(own, checked).join("");
}
