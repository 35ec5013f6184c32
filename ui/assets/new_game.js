// The form for a new game, and the choices that analysis shares with it.

import { DATA } from "./boards.js";
import { button, preferences, segments, select, tag } from "./elements.js";
import { usualSetup } from "./study.js";

const CLOCKS = [
  ["1", "No clock"],
  ["5", "No clock; 5 s for the engine"],
  ["30", "No clock; 30 s for the engine"],
  ...[[1, 1], [3, 2], [5, 3], [10, 5], [15, 10], [30, 20]].map(([all, each]) => [`${60 * all}+${each}`, `${all} min + ${each} s a move`]),
];
const USUAL_LEVEL = 1; // a newcomer should have a chance

export const chosen = preferences("new game", { game: "", setups: {}, side: "0", engines: [], levels: [], clock: "1" });

export function chosenGame() {
  return chosen.game in DATA.games ? chosen.game : Object.keys(DATA.games)[0];
}

export function chosenSetup(game) {
  return { ...usualSetup(game), ...chosen.setups[game] };
}

/** The controls for the game and its settings. `changed` gets both. */
export function setupFields(game, setup, changed) {
  const games = Object.entries(DATA.games).map(([name, { title }]) => [name, title]);
  const choose = (key, value) => {
    chosen.setups = { ...chosen.setups, [game]: { ...chosen.setups[game], [key]: value } };
    changed(game, { ...setup, [key]: value });
  };
  return [
    segments("Game", games, game, (other) => changed((chosen.game = other), chosenSetup(other))),
    tag("div.fields", {}, DATA.games[game].choices.map(({ key, label, values }) => select(label, values, setup[key], (value) => choose(key, value)))),
  ];
}

/** `seat` is 0 for the opponent or the first of two engines, and 1 for the second. */
function chosenEngine({ engines }, seat) {
  const { name, levels } = engines.find(({ name }) => name === chosen.engines[seat]) ?? engines[0];
  const level = levels.includes(chosen.levels[seat]) ? chosen.levels[seat] : (levels[USUAL_LEVEL] ?? levels[0]);
  return { engine: name, level: level ?? null };
}

function engineFields(rules, seat, label, changed) {
  const { engine, level } = chosenEngine(rules, seat);
  const { levels } = rules.engines.find(({ name }) => name === engine);
  const choose = (list) => (value) => {
    chosen[list] = Object.assign([...chosen[list]], { [seat]: value });
    changed();
  };
  return tag(
    "div.fields",
    {},
    select(label, rules.engines.map(({ name }) => [name, name]), engine, choose("engines")),
    level && select(chosen.side === "watch" ? `${label}'s level` : "Level", levels.map((each) => [each, each]), level, choose("levels")),
  );
}

/** The controls for who plays, and on what clock. */
export function playerFields(rules, changed, start) {
  const choose = (key) => (value) => {
    chosen[key] = value;
    changed();
  };
  const sides = [["0", rules.sides[0]], ["1", rules.sides[1]], ["random", "Random"], ["watch", "Watch"]];
  const labels = chosen.side === "watch" ? rules.sides : ["Opponent"];
  return [
    segments("Your side", sides, chosen.side, choose("side")),
    labels.map((label, seat) => engineFields(rules, seat, label, changed)),
    select("Clock", CLOCKS, chosen.clock, choose("clock")),
    button("Start", start, { class: "primary large" }),
  ];
}

/** The facts of a study that follow from those choices. A person's entry in `players` is null. */
export function chosenPlayers(rules, side = chosen.side) {
  const person = side === "random" ? Math.floor(2 * Math.random()) : Number(side);
  const players = [0, 1].map((each) => (each === person ? null : chosenEngine(rules, side === "watch" ? each : 0)));
  const [time, increment] = chosen.clock.split("+").map(Number);
  return {
    players,
    names: players.map((each) => (each ? [each.engine, each.level].filter(Boolean).join(" ") : "You")),
    seconds: time,
    clock: increment === undefined ? null : { time, increment },
  };
}
