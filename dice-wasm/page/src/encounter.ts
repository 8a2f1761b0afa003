// The encounter tab: the form, and what it comes to.

import { recall, remember, shaped } from "./address.js";
import { box, button, card, el, fill, remark } from "./dom.js";
import { type Form, encounterForm } from "./encounter-form.js";
import { usualInputs } from "./encounter-inputs.js";
import type { Listing } from "./encounter-tasks.js";
import { rough, verdictCards } from "./encounter-verdict.js";
import { keepingFocus } from "./fields.js";
import { Job } from "./job.js";
import { Runner } from "./runner.js";
import { store, stored } from "./storage.js";

/** The first verdict, each row of the range, and the last verdict. */
const TRIALS = { first: 200, range: 500, last: 5000 };

export function encounterTab(): HTMLElement {
  const usual = usualInputs();
  const ownParty = shaped(stored("localStorage", "party"), usual.party);
  const inputs = recall("encounter", {
    ...usual,
    party: ownParty.length > 0 ? ownParty : usual.party,
  });
  const [controls, results, answer] = [box("stack"), box("stack"), box("stack")];
  const glance = el("p", { className: "glance", ariaHidden: "true" });
  results.ariaLive = answer.ariaLive = "polite";

  const outlining = new Job("outline", [], async () => {
    const outline = await outlining.runner.run("outline", inputs);
    for (const watcher of form.watchers) watcher(outline);
  });
  const job = new Job("encounter", [glance, results], async () => {
    const first = await job.runner.run("verdict", { inputs, trials: TRIALS.first });
    const show = (...shown: Parameters<typeof verdictCards>): void => {
      job.show(
        glance,
        `Wins ${rough(shown[0].win)} · a drop ${rough(shown[0].drops)} · a death ${rough(shown[0].dies)}`,
      );
      job.show(results, ...verdictCards(...shown));
    };
    show(first, undefined, false);
    const last = await job.runner.run("verdict", { inputs, trials: TRIALS.last });
    show(last, undefined, false);
    show(last, await job.runner.run("range", { inputs, trials: TRIALS.range }), true);
  });

  let question = (): Promise<void> => Promise.resolve();
  const asking = new Job("question", [answer], () => question());
  const ask = (work: () => Promise<void>): void => {
    question = () =>
      work().then(() => {
        answer.scrollIntoView({ block: "nearest" });
      });
    asking.start();
  };
  const watch = (fight: number, seed = 1): void => {
    ask(async () => {
      // The core escapes every name.
      const story = el("div", {
        className: "scrolls",
        tabIndex: 0,
        innerHTML: await asking.runner.run("replay", { inputs, fight, seed }),
      });
      const rested = fight > 0 && remark("The party comes to it rested here.");
      asking.show(
        answer,
        card(
          "A fight",
          rested,
          story,
          box(
            "buttons",
            button("Watch another", () => {
              watch(fight, seed + 1);
            }),
          ),
        ),
      );
    });
  };
  const fit = (fight: number, place: number): void => {
    ask(async () => {
      const count = await asking.runner.run("howMany", { inputs, fight, place });
      const [own, risk] = [
        inputs.fights[fight]?.enemies[place],
        `the risk of a death within ${inputs.risk}%, for a rested party`,
      ];
      if (own && count > 0) {
        own.count = String(count);
        form.redraw();
      }
      asking.show(
        answer,
        card(
          "How many?",
          el(
            "p",
            {},
            count > 0 ? `${count} is the most that keeps ${risk}.` : `Not even one keeps ${risk}.`,
          ),
        ),
      );
    });
  };

  const [lister, catalogues] = [new Runner(), new Map<string, Promise<Listing[]>>()];
  const catalogue = (): Promise<Listing[]> => {
    const { edition } = inputs;
    const listed = catalogues.get(edition) ?? lister.run("catalogue", edition);
    catalogues.set(edition, listed);
    listed.catch(() => catalogues.delete(edition));
    return listed;
  };

  // A party that came in a link replaces the remembered one only when it is changed.
  let party = JSON.stringify(inputs.party);
  const changed = (): void => {
    remember("encounter", inputs);
    if (party !== (party = JSON.stringify(inputs.party)))
      store("localStorage", "party", inputs.party);
    asking.reset();
    fill(answer);
    outlining.start();
    job.start();
  };
  const draw = (): void => {
    form.watchers = [];
    keepingFocus(controls, () => fill(controls, ...encounterForm(form)));
  };
  const redraw = (): void => {
    draw();
    changed();
  };
  const form: Form = { inputs, redraw, watchers: [], catalogue, watch, fit };

  controls.addEventListener("input", changed);
  draw();
  remember("encounter", inputs);
  outlining.start();
  job.open();
  return box(
    "",
    glance,
    box("columns", controls, box("stack pinned", job.element, results, asking.element, answer)),
  );
}
