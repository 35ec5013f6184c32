// Saves a study in one of its game's formats.

import { button, dialog, fill, select, tag } from "./elements.js";
import { ask } from "./link.js";
import { endOf, lineTo } from "./study.js";

const SCOPES = [["all", "Every line"], ["main", "The main line"], ["shown", "The line that is shown"]];
const TREE_FORMAT = ".sgf"; // most others hold each line as a game of its own

/** One line, as games.py describes it. */
function sheetOf(study, last) {
  const { setup, names, tags = {}, result } = study.facts;
  const line = lineTo(last);
  const texts = [study.root, ...line].map(({ ply, note, comment }) => [ply, [note?.trim(), comment].filter(Boolean).join(" ")]);
  const comments = Object.fromEntries(texts.filter(([, text]) => text));
  const { points, ending } = (last === endOf(study.root) && result) || {};
  const reviews = line.filter(({ judged }) => judged).map(({ judged }) => judged.review);
  return { setup, moves: study.place(last).moves, names, tags, comments, points, ending, reviews };
}

export function saveButton(study) {
  return study.rules.formats.length > 0 && button("Save", () => showSaveDialog(study));
}

function showSaveDialog(study) {
  const { game } = study.facts;
  const ends = study.nodes().filter(({ children }) => !children.length);
  const usual = study.rules.formats.find((suffix) => ends.length > 1 && suffix === TREE_FORMAT) ?? study.rules.formats[0];
  const choice = { format: usual, scope: ends.length > 1 ? "all" : "main" };
  const notes = tag("div", { role: "status" });
  const write = (use) => async () => {
    const lasts = { main: [endOf(study.root)], shown: [endOf(study.node)], all: ends }[choice.scope];
    const name = `${game}-${new Date().toISOString().slice(0, 10)}-${study.key.slice(0, 4)}${choice.format}`;
    try {
      const { base64, warnings } = await ask("export", { game, name, sheets: lasts.map((last) => sheetOf(study, last)) });
      const done = use(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)), name);
      fill(notes, done, warnings.map((warning) => tag("p.warning", {}, warning)));
    } catch (error) {
      fill(notes, tag("p.failed", {}, error.message));
    }
  };
  const download = (bytes, name) => {
    const href = URL.createObjectURL(new Blob([bytes]));
    tag("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    return tag("p", {}, `Saved as ${name}.`);
  };
  const showText = (bytes) => {
    const text = new TextDecoder().decode(bytes);
    if (/[\0-\b\ufffd]/.test(text)) throw new Error(`${choice.format} is not a text format, so download it.`);
    const area = tag("textarea", { "aria-label": "The record", readonly: true, rows: 8, onfocus: () => area.select() }, text);
    queueMicrotask(() => area.focus());
    return area;
  };
  dialog(
    "Save",
    tag(
      "div.fields",
      {},
      select("Format", study.rules.formats.map((suffix) => [suffix, suffix]), choice.format, (value) => (choice.format = value)),
      ends.length > 1 && select("What to save", SCOPES, choice.scope, (value) => (choice.scope = value)),
    ),
    tag("div.row", {}, button("Download", write(download), { class: "primary" }), button("Show as text", write(showText))),
    notes,
  );
}
