// Opens the game that the address names, as in page.html#game=2&at=37, and joins up its parts.
// The address follows the game, so that it can be copied. `piece` names a selected piece, and
// `list` holds the choices in the run's list of games.

const ADDRESS_PAUSE = 350; // milliseconds; browsers limit how often an address may change
const stage = new Stage();
const picker = byId("games");
let opened = { followers: [], paint() {}, address: () => ({}) };
let turns = 0; // counts the games that were asked for, so that only the latest opens
let followed = null; // the address that asked for it
let addressTimer = null;
const playback = new Playback(
  (frame) => {
    opened.followers.forEach((follow) => follow(frame));
    writeAddress();
  },
  (at) => opened.paint(at),
  {
    "[": () => byId("earlier").click(),
    "]": () => byId("later").click(),
    b: () => opened.review.toggle(),
    f: () => byId("follow").click(),
    z: () => stage.grid && byId("closer").click(),
    x: () => stage.grid && byId("further").click(),
    Escape: () => opened.tracker.select(""),
  },
);

function asked(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

function writeAddress() {
  const parts = Object.entries({ ...opened.address(), list: asked("list") }).filter(([, value]) => value);
  const hash = parts.length ? `#${new URLSearchParams(parts)}` : "";
  if (addressTimer !== null || hash === location.hash) return;
  history.replaceState(null, "", hash || location.href.split("#")[0]);
  const written = location.hash;
  addressTimer = setTimeout(() => {
    addressTimer = null;
    if (opened.number === turns && [written, followed].includes(location.hash)) writeAddress();
  }, ADDRESS_PAUSE);
}

async function openGame(index, number, piece) {
  const turn = ++turns;
  picker.selectedIndex = index;
  const replayData = DATA.games[index];
  const board = (BOARDS[replayData.game] ?? BOARDS.plain).replay(await unpack(replayData.scene), replayData);
  if (turn !== turns) return;
  const colours = board.colours ?? SIDE_COLOURS;
  const seek = (frame) => playback.seek(frame);
  const review = new Review(replayData, () => playback.repaint());
  const tracker = new Tracker(board, replayData, stage, seek, () => {
    playback.repaint();
    writeAddress();
  });
  const visit = (event) => {
    seek(event.frame);
    tracker.visit(event);
  };
  stage.load(board);
  showHeading(replayData);
  showNotices(replayData, seek);
  showLogs(replayData);
  showStatistics(replayData);
  opened = {
    number: turn,
    review,
    tracker,
    followers: [
      showFallbacks(replayData, seek),
      showSides(replayData, colours),
      showEvents(replayData, visit),
      (frame) => review.follow(frame),
      (frame) => tracker.follow(frame),
      showCharts(replayData, colours, seek),
      showMoves(replayData, seek),
      showCounter(replayData),
    ],
    paint: (at) => stage.show(tracker.dress(review.dress({ at, remark: replayData.remarks[playback.frame] }))),
    address: () => ({ game: index && index + 1, at: replayData.numbers[playback.frame], piece: tracker.id }),
  };
  const frame = replayData.numbers.findLastIndex((each) => each <= number);
  playback.load(replayData.numbers.length, board.pace, frame);
  tracker.select(piece);
}

function followAddress() {
  const whole = (name) => parseInt(asked(name), 10) || 0;
  followed = location.hash;
  if (DATA.home) Object.assign(byId("home"), { href: `${DATA.home}#${asked("list")}`, hidden: false });
  openGame(clamp(whole("game") - 1, 0, DATA.games.length - 1), whole("at"), asked("piece"));
}

DATA.games.forEach((replayData, index) => {
  const names = replayData.sides.map(({ name }) => name).join(" vs ");
  picker.append(new Option(`${index + 1}. ${names} (${replayData.result})`));
});
picker.hidden = DATA.games.length < 2;
picker.onchange = () => (location.hash = `game=${picker.selectedIndex + 1}`);
addEventListener("hashchange", followAddress);
followAddress();
