// Lists of games: those that the server keeps, and those of a file.

import { DATA } from "./boards.js";
import { button, complain, tag } from "./elements.js";
import { ask } from "./link.js";
import { showOpenDialog, studyOf } from "./opening.js";

const KEPT_GAMES = 200;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A table that scrolls sideways on a narrow screen. Each row is a list of cells, and its first is a heading. */
export function table(label, headings, rows) {
  const row = ([first, ...cells]) => tag("tr", {}, tag("th", { scope: "row" }, first), cells.map((cell) => tag("td", {}, cell)));
  const head = tag("thead", {}, tag("tr", {}, headings.map((heading) => tag("th", { scope: "col" }, heading))));
  return tag("div.scroll", { tabindex: 0, role: "group", "aria-label": label }, tag("table", {}, head, tag("tbody", {}, rows.map(row))));
}

export function card(title, ...children) {
  return tag("section.panel.card", {}, tag("h2", {}, title), children);
}

export function pairing(names) {
  return names.flatMap((name, at) => [at > 0 && " vs ", tag("bdi", {}, name)]);
}

export async function libraryView(open, signal) {
  const kept = await ask("kept", { count: KEPT_GAMES }, signal);
  const row = ({ key, kind, game, names, moves, score, time, fault }) => {
    const forget = ({ target }) => {
      if (target.classList.toggle("danger")) target.textContent = "Really delete";
      else ask("forget", { key }).then(() => target.closest("tr").remove(), complain);
    };
    const link = fault ?? tag("a", { href: `#${kind}/${key}` }, pairing(names));
    const state = kind === "play" ? (score ?? "in play") : ["analysis", score].filter(Boolean).join(", ");
    return [link, DATA.games[game]?.title ?? game, moves, !fault && state, WHEN.format(1000 * time), button("Delete", forget)];
  };
  const files = DATA.files.map(({ key, name }) => tag("li", {}, tag("a", { href: `#file/${key}` }, name)));
  return tag(
    "div.page",
    {},
    card("Records", files.length > 0 && tag("ul", {}, files), tag("p", {}, button("Open a record", () => showOpenDialog(open)))),
    card(
      "Your games and analyses",
      kept.length
        ? table("Kept games", ["Players", "Game", "Moves", "State", "Changed", "Remove"], kept.map(row))
        : tag("p.quiet", {}, "Each game that you play or analyse is kept here."),
    ),
  );
}

/** Gives a study if the file has one game that can be analysed, or else a list from game `first` on. */
export async function fileView(key, first, open, signal) {
  const { name, game, count, games } = await ask("listing", { key, first }, signal);
  const read = (number) => ask("open", { key, number }, signal);
  const live = game in DATA.games;
  if (live && count === 1) {
    try {
      return studyOf(await read(0));
    } catch (error) {
      complain(error);
    }
  }
  const analyse = (numbers) => async () => {
    try {
      const records = [];
      for (const number of numbers) records.push(await read(number));
      open(studyOf(...records));
    } catch (error) {
      complain(error);
    }
  };
  const row = ({ names, moves, result }, at) => [
    first + at + 1,
    pairing(names),
    moves,
    result,
    tag("div.links", {}, tag("a", { href: `files/${key}/${first + at}` }, "Replay"), live && button("Analyse", analyse([first + at]))),
  ];
  const next = first + games.length;
  return tag(
    "div.page",
    {},
    card(
      [tag("bdi", {}, name), `: ${count} ${count === 1 ? "game" : "games"}`],
      live && games.length > 1 && tag("p", {}, button("Analyse these as one tree", analyse(games.map((_, at) => first + at)))),
      table("Games", ["Number", "Players", "Moves", "Result", "Open"], games.map(row)),
      next < count && tag("a", { href: `#file/${key}/${next}` }, "Later games"),
    ),
  );
}
