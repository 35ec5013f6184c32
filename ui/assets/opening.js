// Brings records to the analysis board: files, pasted text, and the games of a run.

import { DATA } from "./boards.js";
import { button, complain, dialog, tag } from "./elements.js";
import { ask } from "./link.js";
import { Study } from "./study.js";

/** Adds a record's moves and comments to a study, and gives its last node. */
function addGame(study, { moves, comments, notes, warnings, variations = [] }) {
  let node = study.root;
  node.comment ||= comments[0];
  for (const step of moves) {
    node = study.add(step, node);
    node.comment ||= comments[node.ply];
    node.note ||= notes[node.ply];
  }
  for (const warning of warnings) complain(warning, "remark");
  for (const variation of variations) addGame(study, variation);
  return node;
}

/** Makes a study of the first game. Any others that start as it does become its variations. */
export function studyOf(first, ...others) {
  const { game, setup, names, tags, points, ending } = first;
  const study = new Study({ kind: "analyse", game, setup, names, tags, result: points === null ? null : { points, ending } });
  study.node = addGame(study, first);
  const alike = others.filter((other) => JSON.stringify(other.setup) === JSON.stringify(setup));
  for (const other of alike) addGame(study, other);
  if (alike.length < others.length) complain(`${others.length - alike.length} games start otherwise than the first, and are left out.`, "remark");
  return study;
}

/** Sends a file to the server, and opens it once it proves to be a record. */
export async function openFile(file, open) {
  if (file.size > DATA.max_upload_bytes) {
    throw new Error(`${file.name} is larger than the limit of ${DATA.max_upload_bytes >> 20} MB. Name it on the command line instead.`);
  }
  const response = await fetch(`upload?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
  if (!response.ok) throw new Error(await response.text());
  const { key } = await response.json();
  await ask("listing", { key, first: 0 });
  open(`#file/${key}`);
}

export function pastedFile(text) {
  return new File([text], "the pasted text");
}

export function showOpenDialog(open) {
  const fault = tag("p.failed", { role: "alert" });
  const send = (file) => openFile(file, open).then(() => box.close(), (error) => (fault.textContent = error.message));
  const picker = tag("input", { type: "file", onchange: () => picker.files[0] && send(picker.files[0]) });
  const text = tag("textarea", { rows: 7, spellcheck: "false", autofocus: true });
  const box = dialog(
    "Open a record",
    tag("label.field", {}, tag("span", {}, "Choose a file, in any format that entrant reads"), picker),
    tag("label.field", {}, tag("span", {}, "Or paste a record, a position or a list of moves"), text),
    fault,
    button("Open the text", () => send(pastedFile(text.value)), { class: "primary" }),
    tag("p.quiet", {}, "You can also drop a file or paste a record anywhere on the page."),
  );
}
