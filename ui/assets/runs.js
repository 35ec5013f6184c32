// A run as it goes on: a match's standings, SPRT and latest games, or a training run's curves.

import { DATA, clamp } from "./boards.js";
import { lineChart } from "./chart.js";
import { button, complain, refill, tag } from "./elements.js";
import { card, pairing, table } from "./library.js";
import { ask, pause } from "./link.js";
import { studyOf } from "./opening.js";

const POLL_MS = 1000;
const MAX_CROSSTABLE = 16; // players

function estimate(value, error) {
  return value === null ? "-" : `${value > 0 ? "+" : ""}${Math.round(value)}${error == null ? "" : ` ± ${Math.round(error)}`}`;
}

function standings({ results: { players }, ranking, notes }) {
  const row = (player, at) => {
    const { name, games, wins, draws, losses, forfeits, fallbacks, score } = player;
    const fault = (count) => (count ? tag("strong.failed", {}, count) : 0);
    const share = score === null ? "-" : `${(100 * score).toFixed(1)}%`;
    const rating = estimate(player.rating, player.rating_error);
    return [[`${at + 1}. `, tag("bdi", {}, name)], rating, share, games, wins, draws, losses, fault(forfeits), fault(fallbacks)];
  };
  const headings = ["Player", "Rating (95%)", "Score", "Games", "Wins", "Draws", "Losses", "Forfeits", "Fallbacks"];
  const rows = ranking.map((number) => players[number]).map(row);
  return card("Standings", table("Standings", headings, rows), notes.map((note) => tag("p.quiet", {}, note)));
}

function crosstable({ results: { players, crosstable: cells }, ranking }) {
  if (players.length < 3 || players.length > MAX_CROSSTABLE) return null;
  const meetings = ([ahead, level, behind]) => (ahead + level + behind ? `${ahead + level / 2}/${ahead + level + behind}` : "-");
  const row = (own, at) => [[`${at + 1}. `, tag("bdi", {}, players[own].name)], ...ranking.map((other) => meetings(cells[own][other]))];
  return card("Crosstable", table("Crosstable", ["Player", ...ranking.map((_, at) => at + 1)], ranking.map(row)));
}

function sprtCard({ results: { sprt }, llr }) {
  if (!sprt) return null;
  const [low, high] = sprt.bounds;
  const needle = tag("span");
  needle.style.left = `${100 * clamp((sprt.llr - low) / (high - low), 0, 1)}%`;
  const range = { "aria-valuemin": low, "aria-valuemax": high, "aria-valuenow": clamp(sprt.llr, low, high) };
  const state = sprt.verdict ? (sprt.verdict.startsWith("H") ? `${sprt.verdict} is accepted` : sprt.verdict) : "no verdict yet";
  return card(
    "SPRT",
    tag("p", { id: "sprt" }, tag("strong", {}, `LLR ${sprt.llr.toFixed(2)}`), `: ${state}`),
    tag("div.gauge", { role: "meter", "aria-label": "Log-likelihood ratio", ...range }, needle),
    tag("p.ends.quiet", {}, tag("span", {}, `${low.toFixed(2)}: H0, ${sprt.elo0} Elo`), tag("span", {}, `H1, ${sprt.elo1} Elo: ${high.toFixed(2)}`)),
    llr?.length > 1 && lineChart("LLR", "games", llr, [[low, "bad"], [high, "good"]]),
  );
}

function latestGames({ latest, game }, run, open) {
  const analyse = (number) => () => ask("open_played", { run, number }).then((record) => open(studyOf(record))).catch(complain);
  const row = ({ number, players, points, ending, faulty }) => [
    tag("a", { href: `runs/${run}/${number}` }, `Game ${number}`),
    pairing(players),
    points.map((each) => (each === 0.5 ? "½" : Number(each.toFixed(2)))).join("-"),
    tag(faulty ? "span.failed" : "span", {}, ending),
    ...(game in DATA.games ? [button("Analyse", analyse(number), { "aria-label": `Analyse game ${number}` })] : []),
  ];
  const headings = ["Replay", "Players", "Points", "Ending", ...(game in DATA.games ? ["Board"] : [])];
  return latest.length > 0 && card("Latest games", table("Latest games", headings, latest.map(row)));
}

function matchView(view, run, open) {
  const { games, finished } = view.results;
  const words = finished ? `Finished, with ${games} games` : `${games} of ${view.total} games`;
  const progress = tag("progress", { max: view.total, value: finished ? view.total : games, "aria-label": "Games played" });
  const tables = [standings(view), crosstable(view), latestGames(view, run, open)];
  return [tag("div.row.progress", {}, tag("strong", { id: run !== undefined && "progress" }, words), progress), tag("div.columns", {}, tag("div", {}, tables), sprtCard(view))];
}

function matchesView({ views }) {
  return views.map((view) => [views.length > 1 && tag("h2", {}, DATA.games[view.game]?.title ?? view.game ?? "Others"), matchView(view)]);
}

function trainingView({ title, unit, seconds, curves }) {
  const charts = Object.entries(curves).map(([name, points]) =>
    card([tag("bdi", {}, name), tag("strong", {}, Number(points.at(-1)[1].toPrecision(4)))], lineChart(name, unit ?? "step", points)),
  );
  const reached = Math.max(...Object.values(curves).map((points) => points.at(-1)[0]));
  const words = [title, charts.length ? `${unit ?? "step"} ${reached}` : "nothing is measured yet", seconds && `${(seconds / 60).toFixed(1)} minutes`];
  return [tag("p.progress", { id: "progress" }, words.filter(Boolean).join(" · ")), tag("div.curves", {}, charts)];
}

async function follow(run, body, open, signal) {
  const views = { match: matchView, matches: matchesView, training: trainingView, waiting: () => tag("p.quiet", {}, "Waiting for this run to begin.") };
  for (let shown = ""; ; await pause(POLL_MS, signal)) {
    if (shown && document.hidden) continue;
    const view = await ask("run", { run }, signal).catch((error) => ({ fault: error.message }));
    const [text, scrolled] = [JSON.stringify(view), [...body.querySelectorAll(".scroll")].map((each) => each.scrollLeft)];
    if (text === shown || signal.aborted) continue;
    refill(body, view.fault ? tag("p.failed", { role: "alert" }, view.fault) : views[view.kind](view, run, open));
    body.querySelectorAll(".scroll").forEach((each, at) => (each.scrollLeft = scrolled[at] ?? 0));
    shown = text;
  }
}

export function runsView(run, open, signal) {
  if (!DATA.runs.length) {
    const advice = "Name the folder of a match, a league or a training run when you start, and follow it here as it goes on:";
    return tag("div.page", {}, card("No run was given", tag("p", {}, advice), tag("pre", {}, "entrant match GAME default random --out runs/first &\nentrant ui runs/first")));
  }
  const links = DATA.runs.map((name, each) => tag("a", { href: `#runs/${each}`, "aria-current": each === run && "page" }, name));
  const body = tag("div.run");
  follow(run, body, open, signal).catch(complain);
  return tag("div.page", {}, tag("nav.chips", { "aria-label": "Runs" }, links), body);
}
