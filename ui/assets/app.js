// Shows the view that the address names: #play/KEY, #analyse/KEY, #runs/N, #games or #file/KEY.

import { Analysis } from "./analysis.js";
import { DATA, byId } from "./boards.js";
import { complain, fill } from "./elements.js";
import { fileView, libraryView } from "./library.js";
import { Job, ask } from "./link.js";
import { openFile, pastedFile } from "./opening.js";
import { Play } from "./play.js";
import { runsView } from "./runs.js";
import { Study } from "./study.js";

const DESKS = { play: Play, analyse: Analysis };
const RECENT_GAMES = 20; // among which a section looks for one to go on with
const viewing = new Job();

function present(section, element) {
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.hash === `#${section}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} - entrant`;
  }
  fill(byId("view"), element);
}

function presentStudy(section, study, signal, options) {
  present(section, new DESKS[section](study, open, signal, options).element);
}

/** Goes to an address, or to a new study. That is kept at once, unless it is a `draft`. */
function open(goal, options = {}) {
  fill(byId("faults"), [...byId("faults").querySelectorAll(".remark")]);
  history.pushState(null, "", goal instanceof Study ? (options.draft ? `#${goal.facts.kind}/new` : goal.address) : goal);
  if (!(goal instanceof Study)) return route();
  presentStudy(goal.facts.kind, goal, viewing.start(), options);
  if (!options.draft) goal.keep();
}

/** The address of the latest game that suits and is worth going back to. */
async function recent(suits, signal) {
  const kept = await ask("kept", { count: RECENT_GAMES }, signal);
  const found = kept.find(({ game, kind }) => game in DATA.games && suits(kind));
  return found && !(found.kind === "play" && found.score) ? `#${found.kind}/${found.key}` : null;
}

async function show([section, key, more], signal) {
  const redirect = (address) => {
    history.replaceState(null, "", address);
    return show(address.slice(1).split("/"), signal);
  };
  if (section === "runs") return present(section, runsView(Number(key ?? 0), open, signal));
  if (section === "games") return present(section, await libraryView(open, signal));
  if (section === "file") {
    const view = await fileView(key, Number(more ?? 0), open, signal);
    if (!(view instanceof Study)) return present("games", view);
    history.replaceState(null, "", view.address);
    presentStudy("analyse", view, signal);
    return view.keep();
  }
  if (!Object.hasOwn(DESKS, section)) {
    const given = DATA.files.length === 1 ? `#file/${DATA.files[0].key}` : DATA.files.length ? "#games" : DATA.runs.length && "#runs/0";
    return redirect(given || (await recent(() => true, signal)) || "#play/new");
  }
  if (!key) return redirect((await recent((kind) => kind === section, signal)) ?? `#${section}/new`);
  const study = key === "new" ? null : await Study.fetch(key, signal);
  presentStudy(study?.facts.kind ?? section, study, signal);
}

async function route() {
  const signal = viewing.start();
  try {
    await show(location.hash.slice(1).split("/"), signal);
  } catch (error) {
    if (signal.aborted) return;
    complain(error);
    history.replaceState(null, "", "#play/new");
    presentStudy("play", null, signal);
  }
}

function take(file) {
  if (file) openFile(file, open).catch(complain);
}

if (location.search) history.replaceState(null, "", `/${location.hash}`); // a cookie now holds the token
addEventListener("hashchange", () => {
  fill(byId("faults"));
  route();
});
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (event.dataTransfer.files.length) event.preventDefault();
  take(event.dataTransfer.files[0]);
});
addEventListener("paste", ({ target, clipboardData: data }) => {
  if (!target.closest("input, textarea, dialog")) take(data.files[0] ?? (data.getData("text").trim() && pastedFile(data.getData("text"))));
});
route();
