// Asks a bot each question in Node, as the arena would: node node_player.mjs MAIN HOW < questions.json
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [main, how] = process.argv.slice(2);
const print = console.log;
console.log = () => {};
const exported = await import(pathToFileURL(main));
const make = new Function("exported", "require", "main", `return ${how}`);
const bots = new Map();
const answers = [];
for (const [match, decision, view] of JSON.parse(readFileSync(0, "utf8"))) {
  if (!bots.has(match)) {
    bots.set(match, make(exported, createRequire(import.meta.url), main));
    await new Promise(setImmediate); // so that its constructor's promises run
  }
  answers.push(Number(bots.get(match)[decision](view)));
}
print(JSON.stringify(answers));
