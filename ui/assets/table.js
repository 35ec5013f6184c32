// What playing and analysing share: the board, the line under it, the moves and the keys.

import { Board } from "./board.js";
import { button, complain, dialog, fill, iconButton, sentence, tag } from "./elements.js";
import { Job, afterFrame, ask } from "./link.js";
import { MoveList } from "./move_list.js";
import { endOf } from "./study.js";

const EDGE = 1.3; // of a square grid, in cells
const WHEEL_MS = 60;

export class Table {
  study = null;
  position = null; // of the study's node, or null while that is on its way
  flipped = false;
  moves = new MoveList((node) => this.go(node));
  #owner;
  #board;
  #job = new Job();
  #caption = tag("p", { id: "caption", role: "status" });
  #buttons = tag("div.offered");
  #typed = tag("input", { "aria-label": "Type a move", autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  #wheeled = 0;

  /**
   * The owner has a `refusal()` if no move may be made now, and gives `overlays()`. It is told to
   * `play(step)`, and when a position is `shown()`. It may `edit(spot)`, and hear what is `pointed(spot)` at.
   */
  constructor(owner, signal) {
    this.#owner = owner;
    const listener = {
      accepts: (spot) => !owner.edit?.(spot) && this.#accepts(),
      step: (step) => owner.play(step),
      refusal: (from, to) => this.#askAbout("objection", { from, to }, (text) => this.say(sentence(text), "refused")),
      pointed: (spot, words) => {
        if (words || !this.#caption.className) this.say(words);
        owner.pointed?.(spot);
      },
    };
    this.#board = new Board(listener, signal);
    const typing = tag("form", { onsubmit: (event) => this.#submit(event) }, this.#typed);
    this.frame = tag("div.frame", { onwheel: (event) => this.#wheel(event) }, this.#board.canvas, this.#buttons);
    const under = tag("div.under", {}, this.#caption, typing, button("Rules", () => this.#showGuide()));
    this.element = tag("section.table", { "aria-label": "Board" }, this.frame, under);
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    signal.addEventListener("abort", () => this.#job.stop());
  }

  /** Shows a node of a study, once the server has described it. */
  async go(node, { study = this.study, slides = node.parent === study.node } = {}) {
    [this.study, study.node, this.position] = [study, node, null];
    const { canvas } = this.#board;
    canvas.ariaBusy = "true";
    const signal = this.#job.start();
    try {
      const position = await ask("position", study.place(), signal);
      signal.throwIfAborted();
      this.position = position;
    } catch (error) {
      return complain(error);
    }
    const { frame, legal } = this.position;
    this.element.classList.toggle("grid", Boolean(frame.size));
    this.element.style.setProperty("--grid", frame.size ? (frame.size[0] + EDGE) / (frame.size[1] + EDGE) : 1);
    this.#owner.shown();
    this.#board.show(study.facts.game, this.position, this.#overlays(), slides);
    canvas.dataset.ply = node.ply;
    this.#typed.placeholder = study.rules.example ? `Move, as ${study.rules.example}` : "Move";
    const offBoard = this.#owner.refusal() ? [] : legal.filter(({ to }) => !to);
    fill(this.#buttons, offBoard.map((step) => button(step.name, () => this.#accepts() && this.#owner.play(step), { class: "primary" })));
    this.say(offBoard.length === 1 && legal.length === 1 ? "There is no other move." : null);
    await afterFrame(); // a large tree must not hold up the board
    this.moves.show(this.study);
    if (!signal.aborted) canvas.ariaBusy = "false";
  }

  /** Draws the owner's overlays anew. */
  repaint() {
    if (this.position) this.#board.setOverlays(this.#overlays());
  }

  say(text, kind = "") {
    const { rules, node } = this.study;
    const last = node.step && `${node.ply}. ${rules.sides[node.step.side]} played ${node.step.name}.`;
    this.#caption.textContent = text || last || rules.how_to_move;
    this.#caption.className = kind;
  }

  /** The buttons that step through the moves. */
  controls() {
    return tag(
      "div.row.controls",
      {},
      iconButton("first", "First position", () => this.#press("Home")),
      iconButton("previous", "Previous move", () => this.#press("ArrowLeft")),
      iconButton("next", "Next move", () => this.#press("ArrowRight")),
      iconButton("last", "Last position", () => this.#press("End")),
      iconButton("flip", "Swap the sides' places", () => this.#press("f")),
    );
  }

  #overlays() {
    return { ...this.#owner.overlays(), flipped: this.flipped, active: !this.#owner.refusal() };
  }

  #accepts() {
    if (!this.position) return false;
    const refusal = this.position.over ? "The game is over." : this.#owner.refusal();
    if (refusal) this.say(refusal, "refused");
    return !refusal;
  }

  /** The answer is dropped if the position has changed meanwhile. */
  async #askAbout(method, fields, use) {
    const { position } = this;
    try {
      const answer = await ask(method, { ...this.study.place(), ...fields });
      if (position === this.position) use(answer);
    } catch (error) {
      if (position === this.position) this.say(sentence(error.message), "refused");
    }
  }

  #submit(event) {
    event.preventDefault();
    if (!this.#typed.value.trim() || !this.#accepts()) return;
    this.#askAbout("read", { text: this.#typed.value }, (step) => {
      this.#typed.value = "";
      if (this.#accepts()) this.#owner.play(step);
    });
  }

  #key(event) {
    const typing = event.target.closest("input:not([type=checkbox]), select, textarea, dialog");
    if (typing || event.ctrlKey || event.metaKey || event.altKey || !this.study) return;
    if (event.key === " " && event.target.closest("button, input, summary")) return;
    if (this.#press(event.key) || this.#owner.key?.(event.key)) event.preventDefault();
  }

  #wheel(event) {
    if (event.ctrlKey || !event.deltaY || document.documentElement.scrollHeight > innerHeight) return;
    if (event.timeStamp < this.#wheeled + WHEEL_MS) return;
    this.#wheeled = event.timeStamp;
    this.#press(event.deltaY > 0 ? "ArrowRight" : "ArrowLeft");
  }

  /** Tells whether the key means something here. */
  #press(key) {
    const { node, root } = this.study;
    const sibling = (shift) => node.parent?.children[node.parent.children.indexOf(node) + shift];
    const goals = {
      Home: root,
      End: endOf(node),
      ArrowLeft: node.parent,
      ArrowRight: node.children[0],
      ArrowUp: sibling(-1),
      ArrowDown: sibling(1),
    };
    if (goals[key] && goals[key] !== node) this.go(goals[key]);
    if (key === "f") {
      this.flipped = !this.flipped;
      this.go(node);
    }
    return key in goals || key === "f";
  }

  #showGuide() {
    const { title, guide, how_to_move: how, example } = this.study.rules;
    const moving = `${how} You can also type a move${example && `, such as ${example}`}, or reach the board with Tab and use the arrow keys and Enter.`;
    const keys = "Left and Right step through the moves, Home and End jump, and Up and Down change the variation. In analysis, Space plays the best move and E turns the engine on or off.";
    const entries = [...guide, ["How to move", moving], ["Keys", keys]];
    dialog(`The rules of ${title}`, tag("dl", { tabindex: 0 }, entries.map(([term, text]) => [tag("dt", {}, term), tag("dd", {}, text)])));
  }
}

/** Words for a result, which has `points` for the first side and may have an `ending`. */
export function verdict({ rules }, { points, ending }) {
  const outcome = points === 0.5 ? "A draw" : `${rules.sides[1 - points]} wins`;
  return ending ? `${outcome}: ${ending}` : outcome;
}

/** The result of a position that the rules have ended. */
export function resultOf({ over }) {
  return over && { points: over.winner === null ? 0.5 : 1 - over.winner, ending: over.ending };
}

/** A dot in a side's colour. */
export function sideDot({ rules }, side) {
  return tag(`span.dot.${shadeOf(rules, side)}`, { "aria-hidden": "true" });
}

export function shadeOf(rules, side) {
  return rules.sides[side] === "Black" || rules.sides[1 - side] === "White" ? "dark" : "light";
}
