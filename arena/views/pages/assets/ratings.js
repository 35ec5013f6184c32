// A run's ratings and crosstable, with the best player first.

function signed(value) {
  const whole = Math.round(value);
  return `${whole < 0 ? "−" : "+"}${Math.abs(whole)}`;
}

function percent(share) {
  return `${(100 * share).toFixed(1)}%`;
}

const COLUMNS = {
  Rating: ({ rating, rating_error }) => (rating === null ? "–" : `${signed(rating)} ± ${Math.round(rating_error)}`),
  Elo: ({ elo, elo_interval }) => (elo === null ? "no estimate" : `${signed(elo)} (${elo_interval.map(signed).join(" to ")})`),
  Score: ({ score }) => (score === null ? "–" : percent(score)),
  Games: (player) => player.games,
  Wins: (player) => player.wins,
  Draws: (player) => player.draws,
  Losses: (player) => player.losses,
  Forfeits: ({ forfeits }) => element("span", { className: forfeits ? "bad" : "" }, forfeits),
  Fallbacks: ({ fallbacks }) => element("span", { className: fallbacks ? "bad" : "" }, fallbacks),
  Duplicates: (player) => player.duplicates,
  "Mean move": (player) => (player.moves ? spellSeconds(player.mean_seconds) : "–"),
  "Longest move": (player) => (player.moves ? spellSeconds(player.max_seconds) : "–"),
};

DATA.players[0].placings?.forEach((_, place) => {
  COLUMNS[["1st", "2nd", "3rd"][place] ?? `${place + 1}th`] = ({ placings }) => placings[place];
});
if (DATA.players.some(({ mean_game_score }) => mean_game_score !== null)) {
  COLUMNS["Mean score"] = ({ mean_game_score }) => mean_game_score?.toFixed(1) ?? "–";
}

function meeting(player, opponent) {
  const [ahead, level, behind] = DATA.crosstable[player.index][opponent.index];
  if (!(ahead + level + behind)) return "";
  const score = (ahead + level / 2) / (ahead + level + behind);
  const onclick = () => {
    choose({ player: player.index + 1, opponent: opponent.index + 1, outcome: "" });
    byId("list").scrollIntoView();
  };
  const counts = element("small", {}, `+${ahead} =${level} −${behind}`);
  const button = element("button", { onclick }, element("b", {}, percent(score)), counts);
  button.style.setProperty("--tone", score > 0.5 ? "var(--good)" : "var(--bad)");
  button.style.setProperty("--strength", `${Math.abs(score - 0.5) * 80}%`);
  return button;
}

const ranked = DATA.ranking.map((index) => ({ ...DATA.players[index], index }));
const rowsOf = (cells) => ranked.map((player) => [
  element("th", { scope: "row" }, nameOf(player)),
  ...cells(player).map((cell) => element("td", {}, cell)),
]);
byId("title").textContent = `${DATA.name} · ${DATA.schedule}`;
byId("notes").append(...DATA.notes.map((note) => element("p", {}, note)));
const figures = (player) => Object.values(COLUMNS).map((cell) => cell(player));
const meetings = (player) => ranked.map((opponent) => meeting(player, opponent));
tableOf("ratings", ["Player", ...Object.keys(COLUMNS)], rowsOf(figures));
tableOf("crosstable", ["Player", ...ranked.map(nameOf)], rowsOf(meetings));
startGameList();
