// What the worker can be asked. Results are plain data, so that they can be posted.

export { buildFile, damage, damageCharts } from "./damage-tasks.js";
export { catalogue, howMany, outline, range, replay, verdict } from "./encounter-tasks.js";
export { odds, oddsCsv, rollOdds } from "./odds-tasks.js";
