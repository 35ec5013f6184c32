// Opens the game that the address names, as in page.html#game=2&at=37, and joins up its parts.

const stage = new Stage();
const picker = byId("games");
let opened = { followers: [], paint() {} };
const playback = new Playback(
  (frame) => opened.followers.forEach((follow) => follow(frame)),
  (at) => opened.paint(at),
);

async function openGame(index, number) {
  picker.selectedIndex = index;
  const replayData = DATA.games[index];
  const board = (BOARDS[replayData.game] ?? BOARDS.plain).replay(await unpack(replayData.scene), replayData);
  if (picker.selectedIndex !== index) return; // another was chosen meanwhile
  const colours = board.colours ?? SIDE_COLOURS;
  const seek = (frame) => playback.seek(frame);
  showHeading(replayData);
  showNotices(replayData, seek);
  showLogs(replayData);
  opened = {
    followers: [
      showFallbacks(replayData, seek),
      showSides(replayData, colours),
      showCharts(replayData, colours, seek),
      showMoves(replayData, seek),
      showCounter(replayData),
    ],
    paint(at) {
      stage.show(board, at, replayData.remarks[playback.frame]);
      byId("board").dataset.frame = at;
    },
  };
  const frame = replayData.numbers.findLastIndex((each) => each <= number);
  playback.load(replayData.numbers.length, board.pace, frame);
}

function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const whole = (name) => parseInt(asked.get(name), 10) || 0;
  openGame(clamp(whole("game") - 1, 0, DATA.games.length - 1), whole("at"));
}

DATA.games.forEach((replayData, index) => {
  const names = replayData.sides.map(({ name }) => name).join(" vs ");
  picker.append(new Option(`${index + 1}. ${names} (${replayData.result})`));
});
picker.hidden = DATA.games.length < 2;
picker.onchange = () => (location.hash = `game=${picker.selectedIndex + 1}`);
if (DATA.home) Object.assign(byId("home"), { href: DATA.home, hidden: false });
addEventListener("hashchange", followAddress);
followAddress();
