// A game against an engine, or between two.

import { button, complain, fill, refill, tag } from "./elements.js";
import { Job, ask, isOnline, pause } from "./link.js";
import { chosen, chosenGame, chosenPlayers, chosenSetup, playerFields, setupFields } from "./new_game.js";
import { saveButton } from "./saving.js";
import { Study, endOf, lineTo } from "./study.js";
import { Table, resultOf, sideDot, verdict } from "./table.js";

const LEAST_REPLY_MS = 350; // so that the eye can follow
const HINT_SECONDS = 1;
const TICK_MS = 100;
const LOW_SECONDS = 10;

function spellClock(seconds) {
  const whole = Math.floor(seconds);
  const text = `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
  return seconds < LOW_SECONDS ? `${text}.${Math.floor(10 * (seconds - whole))}` : text;
}

export class Play {
  #open;
  #table;
  #panel = tag("aside.panel.side", { "aria-label": "Game" });
  #cards = [tag("div.player"), tag("div.player")];
  #clocks = [tag("span.clock", { role: "timer" }), tag("span.clock", { role: "timer" })];
  #status = tag("p.status", { id: "status", role: "status" });
  #actions = tag("div.actions");
  #thinking = new Job();
  #hinting = new Job();
  #latest = null; // the last node that the game has reacted to
  #mover = null; // whose clock runs
  #left = [0, 0];
  #ticked = 0;
  #hint = null;
  #halt = null; // why the engines wait: "paused", or an error
  #resigning = false;

  /** Without a study, or with one that has no players yet, it shows the form for a new game. */
  constructor(study, open, signal) {
    this.#open = open;
    this.#table = new Table(this, signal);
    this.element = tag("div.desk", {}, this.#table.element, this.#panel);
    const ticks = setInterval(() => this.#tick(), TICK_MS);
    signal.addEventListener("abort", () => {
      clearInterval(ticks);
      this.#stop();
    });
    if (!study) this.#draft(chosenGame(), chosenSetup(chosenGame()));
    else if (study.facts.players) this.#sitDown(study);
    else this.#showForm(study);
  }

  get #study() {
    return this.#table.study;
  }

  #draft(game, setup) {
    this.#showForm(new Study({ kind: "play", game, setup }));
  }

  #showForm(study) {
    const { game, setup } = study.facts;
    const given = study.node.ply || setup.placed?.length;
    this.#table.flipped = chosen.side === "1";
    this.#table.go(study.node, { study });
    const form = tag(
      "div.form",
      {},
      tag("h2", {}, given ? "Play on from this position" : "New game"),
      !given && setupFields(game, setup, (...both) => this.#draft(...both)),
      playerFields(study.rules, () => this.#showForm(study), () => this.#start()),
      tag("p.quiet", {}, "Or just make a move on the board."),
    );
    refill(this.#panel, form);
  }

  /** A `step` on the board starts the game too, with the person on that side. */
  #start(step = null) {
    const study = this.#study;
    Object.assign(study.facts, chosenPlayers(study.rules, step ? String(step.side) : undefined), { opening: study.node.ply });
    if (step) study.node = study.add(step);
    history.replaceState(null, "", study.address);
    this.#sitDown(study);
    study.keep();
  }

  #sitDown(study) {
    const { players } = study.facts;
    this.#table.flipped = Boolean(players[0] && !players[1]);
    const { moves } = this.#table;
    const [near, far] = this.#table.flipped ? [1, 0] : [0, 1];
    fill(this.#panel, this.#cards[far], moves.element, this.#table.controls(), this.#cards[near], this.#status, this.#actions);
    this.#cards.forEach((card, side) => {
      const name = tag("span.who", {}, tag("bdi", {}, study.nameOf(side)), tag("small", {}, study.rules.sides[side]));
      fill(card, sideDot(study, side), name, study.facts.clock && this.#clocks[side]);
    });
    this.#setClocks(study);
    this.#table.go(endOf(study.root), { study });
  }

  #setClocks({ root, facts: { clock, result } }) {
    this.#left = [...(result?.left ?? lineTo(endOf(root)).findLast(({ left }) => left)?.left ?? [clock?.time, clock?.time])];
  }

  refusal() {
    const { node, facts } = this.#study;
    if (node.children.length) return "This is an earlier position. Go to the last move to play on.";
    if (facts.result) return "The game is over.";
    return facts.players?.[this.#table.position.mover] ? "It is not your turn." : null;
  }

  overlays() {
    return this.#hint && !this.#study.node.children.length ? { candidates: [{ step: this.#hint, winRate: "!" }] } : {};
  }

  play(step) {
    const study = this.#study;
    if (!study.facts.players) return this.#start(step);
    this.#tick();
    if (study.facts.result) return;
    const [last, { clock }] = [endOf(study.root), study.facts];
    const node = study.add(step, last);
    if (clock) {
      this.#left[step.side] += clock.increment;
      node.left = [...this.#left];
    }
    this.#stop();
    if (study.node === last) this.#table.go(node, { slides: Boolean(study.facts.players[step.side]) });
    else this.#followUnseen(node);
    study.keep();
  }

  /** Goes on with the game while the user looks at an earlier move. */
  async #followUnseen(node) {
    this.#table.moves.show(this.#study);
    try {
      this.#react(node, await ask("position", this.#study.place(node), this.#thinking.start()));
    } catch (error) {
      complain(error);
    }
  }

  shown() {
    const { node, facts } = this.#study;
    if (!facts.players) return;
    const last = endOf(node);
    if (last === node) this.#react(node, this.#table.position);
    else if (last !== this.#latest) this.#followUnseen(last);
  }

  #react(node, position) {
    if (node === this.#latest) return;
    const { facts } = this.#study;
    [this.#latest, this.#mover, this.#ticked] = [node, position.mover, performance.now()];
    if (position.over && !facts.result) return this.#finish(resultOf(position));
    if (!facts.result && !this.#halt && facts.players[position.mover]) this.#think(node, position.mover);
    this.#showState();
  }

  async #think(node, side) {
    const [study, signal, began] = [this.#study, this.#thinking.start(), performance.now()];
    const { players, seconds, clock } = study.facts;
    const limits = { seconds, clock: clock && { left: this.#left[side], increment: clock.increment } };
    try {
      const step = await ask("move", { ...study.place(node), ...players[side], ...limits, key: study.key }, signal);
      this.#tick();
      this.#mover = null;
      await pause(began + LEAST_REPLY_MS - performance.now(), signal);
      this.play(step);
    } catch (error) {
      if (!signal.aborted) this.#setHalt(error);
    }
  }

  #stop() {
    this.#thinking.stop();
    this.#hinting.stop();
    this.#hint = this.#mover = this.#latest = null;
    this.#resigning = false;
  }

  #setHalt(halt) {
    this.#stop();
    this.#halt = halt;
    this.#table.go(this.#study.node);
  }

  #finish(result) {
    this.#stop();
    this.#study.facts.result = { ...result, left: this.#study.facts.clock ? [...this.#left] : undefined };
    this.#study.keep();
    this.#showState();
    this.#table.repaint();
  }

  /** Time runs from the first move on, and only while the server can be reached. */
  #tick() {
    const [facts, side, spent] = [this.#study.facts, this.#mover, (performance.now() - this.#ticked) / 1000];
    if (!facts.clock) return;
    this.#ticked += 1000 * spent;
    if (side !== null && !facts.result && !this.#halt && isOnline() && this.#latest.ply > facts.opening) {
      this.#left[side] = Math.max(this.#left[side] - spent, 0);
      if (!this.#left[side]) this.#finish({ points: side, ending: "time" });
    }
    this.#clocks.forEach((clock, each) => {
      clock.textContent = spellClock(this.#left[each]);
      clock.classList.toggle("low", this.#left[each] < LOW_SECONDS);
    });
  }

  #lastOwnMove() {
    const { root, facts } = this.#study;
    return lineTo(endOf(root)).findLast(({ step, ply }) => !facts.players[step.side] && ply > facts.opening);
  }

  #undo() {
    const [study, own] = [this.#study, this.#lastOwnMove()];
    this.#stop();
    this.#halt = null;
    study.remove(own);
    this.#setClocks(study);
    this.#table.go(own.parent);
    study.keep();
  }

  async #askForHint() {
    const { root, rules } = this.#study;
    const request = { ...this.#study.place(endOf(root)), engine: rules.engines[0].name, seconds: HINT_SECONDS, hint: true };
    try {
      await this.#table.go(endOf(root));
      this.#table.say("Looking for a good move...");
      this.#hint = await ask("move", request, this.#hinting.start());
      this.#table.say(`Hint: ${this.#hint.name}`, "advice");
      this.#table.repaint();
    } catch (error) {
      complain(error);
    }
  }

  #resign() {
    this.#resigning = !this.#resigning;
    if (this.#resigning) this.#showState();
    else this.#finish({ points: this.#study.facts.players.indexOf(null), ending: "resignation" });
  }

  #analyse(review) {
    const { names, result } = this.#study.facts;
    this.#open(this.#study.copy({ kind: "analyse", names, result }), { review });
  }

  #showState() {
    const study = this.#study;
    const { players, result } = study.facts;
    const [watching, halt] = [!players.includes(null), this.#halt];
    const yours = !result && this.#mover !== null && !players[this.#mover];
    const waiting = halt ? (halt.message ?? "Paused") : `${study.nameOf(this.#mover ?? 0)} is thinking...`;
    this.#status.textContent = result ? verdict(study, result) : yours ? "Your move" : waiting;
    this.#status.className = `status ${result ? "over" : halt?.message ? "failed" : ""}`;
    this.#cards.forEach((card, side) => card.classList.toggle("moving", !result && side === this.#mover));
    const during = watching
      ? [!halt && button("Pause", () => this.#setHalt("paused"))]
      : [
          button("Hint", () => this.#askForHint(), { disabled: !yours }),
          button(this.#resigning ? "Really resign" : "Resign", () => this.#resign(), { class: this.#resigning && "danger", "aria-label": "Resign" }),
        ];
    refill(
      this.#actions,
      tag(
        "div.row",
        {},
        !result && halt && button(halt.message ? "Try again" : "Go on", () => this.#setHalt(null), { class: "primary" }),
        result && button("Review the game", () => this.#analyse(true), { class: "primary" }),
        !watching && button("Undo", () => this.#undo(), { disabled: !this.#lastOwnMove() }),
        !result && during,
      ),
      tag(
        "div.row",
        {},
        button("New game", () => this.#open("#play/new")),
        button("Analyse", () => this.#analyse(false)),
        saveButton(study),
      ),
    );
  }
}
