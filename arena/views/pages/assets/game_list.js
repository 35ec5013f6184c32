// A run's games, filtered and shown a sheet at a time. The address keeps the choices, so that
// going back from a replay finds the list as it was.

const SHEET_ROWS = 100;
const CHOICES = ["player", "opponent", "outcome", "sheet"];

const GAMES = DATA.games.map(([number, players, points, forfeited, ending, fallbacks, link]) =>
  ({ number, players, points, forfeited, ending, fallbacks, link }));

function tableOf(id, headings, rows) {
  const head = element("tr", {}, ...headings.map((each) => element("th", { scope: "col" }, each)));
  const body = rows.map((cells) => element("tr", {}, ...cells));
  byId(id).replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
}

/** As the ratings count it: a forfeit is also a loss. */
function outcomesOf({ points, forfeited }, seat) {
  const best = Math.max(...points);
  if (forfeited[seat]) return ["forfeit", "loss"];
  if (points[seat] < best) return ["loss"];
  return [points.filter((each) => each === best).length > 1 ? "draw" : "win"];
}

/** Against one opponent, as the crosstable counts it: who finished ahead of whom. */
function outcomesAgainst({ points, forfeited }, seat, other) {
  return [["loss", "draw", "win"][Math.sign(points[seat] - points[other]) + 1], ...(forfeited[seat] ? ["forfeit"] : [])];
}

function fits(game, { player, opponent, outcome }) {
  const seated = (wanted, seat) => !wanted || game.players[seat] === wanted - 1;
  const seats = [...game.players.keys()];
  const ends = (seat, outcomes) => !outcome || (outcome === "fallback" ? seat in game.fallbacks : outcomes.includes(outcome));
  return seats.some((seat) => seated(player, seat) && (opponent
    ? seats.some((other) => other !== seat && seated(opponent, other) && ends(seat, outcomesAgainst(game, seat, other)))
    : ends(seat, outcomesOf(game, seat))));
}

/** A bot may fail with no move counted: in new_game, or in a run of an earlier release. */
function fallbackNote({ fallbacks }, seat) {
  if (!(seat in fallbacks)) return "";
  const count = fallbacks[seat];
  return element("small", { className: "bad" }, count ? `${count} fallback${count > 1 ? "s" : ""}` : "failed");
}

function gameRow(game) {
  const title = `Game ${game.number}`;
  const way = location.hash.length > 1 ? `#${new URLSearchParams({ list: location.hash.slice(1) })}` : ""; // back to this list
  const seats = game.players.map((player, seat) => {
    const className = outcomesOf(game, seat).includes("win") ? "ahead" : "";
    const points = element("small", {}, String(Number(game.points[seat].toFixed(2))));
    return element("td", { className }, nameOf(DATA.players[player]), points, fallbackNote(game, seat));
  });
  return [
    element("td", {}, game.link ? element("a", { href: game.link + way }, title) : title),
    ...seats,
    element("td", { className: game.forfeited.includes(true) ? "bad" : "" }, game.ending),
  ];
}

function listGames(choices) {
  for (const name of CHOICES) byId(name).value = choices[name] ?? "";
  const found = GAMES.filter((game) => fits(game, choices));
  const sheets = Math.max(Math.ceil(found.length / SHEET_ROWS), 1);
  const sheet = clamp(parseInt(choices.sheet, 10) || 1, 1, sheets);
  const option = (_, at) => new Option(`Page ${at + 1} of ${sheets}`, at + 1);
  byId("sheet").replaceChildren(...Array.from({ length: sheets }, option));
  byId("sheet").value = sheet;
  byId("earlier").disabled = sheet === 1;
  byId("later").disabled = sheet === sheets;
  byId("count").textContent = `${found.length.toLocaleString("en")} of ${GAMES.length.toLocaleString("en")} games`;
  const seats = (GAMES[0]?.players ?? []).map((_, seat) => (seat ? `Seat ${seat + 1}` : "Seat 1 (first)"));
  const shown = found.slice((sheet - 1) * SHEET_ROWS, sheet * SHEET_ROWS);
  tableOf("games", ["Replay", ...seats, "Ending"], shown.map(gameRow));
}

function chosen() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function choose(changes) {
  const choices = Object.entries({ ...chosen(), sheet: "", ...changes }).filter(([, value]) => value);
  history.replaceState(null, "", `#${new URLSearchParams(choices)}`);
  listGames(chosen());
}

function startGameList() {
  for (const id of ["player", "opponent"]) {
    byId(id).append(...DATA.players.map(({ name }, at) => new Option(name, at + 1)));
  }
  for (const name of CHOICES) byId(name).onchange = () => choose({ [name]: byId(name).value });
  byId("earlier").onclick = () => choose({ sheet: Number(byId("sheet").value) - 1 });
  byId("later").onclick = () => choose({ sheet: Number(byId("sheet").value) + 1 });
  addEventListener("hashchange", () => listGames(chosen()));
  listGames(chosen());
}
