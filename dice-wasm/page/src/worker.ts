// Runs the tasks away from the page. It speaks first, because it cannot listen until it has loaded.

import { loadMonsters, needsMonsters, withProgress } from "dice-core";

import { messageOf } from "./dom.js";
import * as tasks from "./tasks.js";

export type News =
  | { ready: true }
  | { progress: number }
  | { result: unknown }
  | { error: string }
  | { crash: string };

interface Request {
  name: keyof typeof tasks;
  input: never;
}

function tell(news: News): void {
  postMessage(news);
}

async function answer({ name, input }: Request): Promise<unknown> {
  const watch = (done: number, expected: number): void => {
    tell({ progress: done / expected });
  };
  const run = (): unknown => withProgress(watch, () => tasks[name](input));
  try {
    return await run();
  } catch (error) {
    if (!needsMonsters(error) && !needsMonsters((error as Error).cause)) throw error;
    return loadMonsters().then(run);
  }
}

/** A trap or an overflow of the stack, under any words that were put before it. */
function isCrash(error: unknown): boolean {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return true;
  return error instanceof Error && isCrash(error.cause);
}

onmessage = ({ data }: MessageEvent<Request>) => {
  answer(data).then(
    (result) => {
      tell({ result });
    },
    (error: unknown) => {
      tell(isCrash(error) ? { crash: messageOf(error) } : { error: messageOf(error) });
    },
  );
};
tell({ ready: true });
