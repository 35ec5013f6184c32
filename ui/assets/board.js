// The live board. It turns clicks, taps and keys into one of the steps that the server listed.

import { BOARDS, spotToward, viewOf } from "./boards.js";
import { tag } from "./elements.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SLIDE_MS = 180;
const FINGER_RADIUS = 14; // a tap on a smaller spot must be repeated

export class Board {
  canvas = tag("canvas", {
    id: "board",
    tabindex: 0,
    role: "application",
    "aria-label": "Board. The arrow keys move a cursor, and Enter picks what is under it.",
  });
  #listener;
  #game = null;
  #position = null;
  #overlays = {};
  #layout = null;
  #selected = null;
  #grip = null; // the spot of a movable piece that is pressed
  #carried = null; // where that has been dragged to
  #cursor = null;
  #pointed = null;
  #slideStart = -Infinity;
  #frameRequest = 0;

  /**
   * The listener says whether it `accepts(spot)` a pick, hears of a `step(step)` or of a
   * `refusal(from, to)`, and is told what is `pointed(spot, words)` at.
   */
  constructor(listener, signal) {
    this.#listener = listener;
    const { canvas } = this;
    const spotOf = (event) => this.#layout?.spotAt(event.offsetX, event.offsetY) ?? null;
    canvas.onmousedown = (event) => event.preventDefault(); // the arrow keys stay with the moves
    canvas.onpointerdown = (event) => {
      document.activeElement?.blur();
      if (event.button !== 0) return;
      const spot = spotOf(event);
      this.#grip = this.#overlays.active && this.#isMovable(spot) && !this.#stepTo(spot) ? spot : null;
      if (event.pointerType !== "touch") this.#pick(spot);
    };
    canvas.addEventListener("touchmove", (event) => this.#grip && event.preventDefault(), { passive: false }); // a drag scrolls nothing
    canvas.onpointermove = (event) => {
      if (!event.buttons) this.#letGo();
      if (this.#grip && (this.#carried || spotOf(event) !== this.#grip)) this.#carry(event);
      if (event.pointerType !== "touch" || this.#carried) this.#point(spotOf(event));
    };
    canvas.onpointerup = (event) => {
      const [dragged, spot] = [this.#letGo(), spotOf(event)];
      if (!dragged && event.pointerType === "touch") this.#tap(spot);
      else if (dragged && spot !== this.#selected && (this.#stepTo(spot) || !this.#isMovable(spot))) this.#pick(spot);
    };
    canvas.onpointercancel = () => this.#letGo();
    canvas.onpointerleave = (event) => event.pointerType === "touch" || this.#point(null);
    canvas.onkeydown = (event) => this.#key(event);
    canvas.onfocus = () => this.#moveCursor(this.#middle());
    canvas.onblur = () => this.#moveCursor(null);
    canvas.placeOf = (spot) => this.#layout.placeOf(spot); // for tests and the benchmark
    const resizes = new ResizeObserver(() => this.#paint());
    resizes.observe(canvas);
    signal.addEventListener("abort", () => resizes.disconnect());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint(), { signal });
  }

  show(game, position, overlays, slides) {
    if (game !== this.#game || String(position.frame.size) !== String(this.#position.frame.size)) this.#cursor = null;
    [this.#game, this.#position, this.#overlays] = [game, position, overlays];
    this.#selected = this.#pointed = this.#grip = this.#carried = null;
    const still = !slides || matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#slideStart = still ? -Infinity : performance.now();
    this.#paint();
  }

  setOverlays(overlays) {
    this.#overlays = overlays;
    this.#paintSoon();
  }

  #stepTo(spot) {
    return spot && this.#position.legal.find(({ from, to }) => from === this.#selected && to === spot);
  }

  #isMovable(spot) {
    return Boolean(spot) && this.#position.legal.some(({ from }) => from === spot);
  }

  #carry({ offsetX: x, offsetY: y }) {
    this.#selected = this.#grip;
    this.#carried = { x, y, step: this.#position.legal.find(({ from }) => from === this.#grip) };
    this.#paintSoon();
  }

  /** Tells whether that ends a drag. */
  #letGo() {
    const dragged = Boolean(this.#carried);
    this.#grip = this.#carried = null;
    if (dragged) this.#paintSoon();
    return dragged;
  }

  #pick(spot) {
    if (!spot || !this.#listener.accepts(spot)) return;
    const [step, held] = [this.#stepTo(spot), this.#selected];
    if (step) {
      this.#dropPaint(); // the next position is on its way
      return this.#listener.step(step);
    }
    const movable = this.#isMovable(spot);
    this.#selected = movable && spot !== held ? spot : null;
    if (!movable) this.#listener.refusal(held ?? spot, held && spot);
    this.#paint();
  }

  #tap(spot) {
    const doubtful = !this.#selected && this.#stepTo(spot) && this.#layout.placeOf(spot).radius < FINGER_RADIUS;
    if (!doubtful || spot === this.#pointed || !this.#overlays.active) return this.#pick(spot);
    this.#point(spot, "Tap again to play there.");
  }

  #point(spot, words = null) {
    if (spot === this.#pointed) return;
    this.#pointed = spot;
    this.#listener.pointed(spot, words ?? (spot && this.#layout.describe(spot)));
    this.#paintSoon();
  }

  #key(event) {
    if (!this.#layout?.spots.length) return;
    const spots = this.#selected ? [this.#selected, ...this.#targets()] : this.#layout.spots;
    const cursor = this.#cursor ?? this.#middle();
    if (event.key in ARROWS) this.#moveCursor(spotToward(this.#layout, cursor, ARROWS[event.key], spots));
    else if (event.key === "Enter" || event.key === " ") this.#pick((this.#cursor = cursor));
    else if (event.key === "Escape") this.#selected = null;
    else return;
    event.preventDefault();
    event.stopPropagation();
    this.#paint();
  }

  #moveCursor(spot) {
    this.#cursor = spot;
    this.#listener.pointed(null, spot && (this.#layout.describe(spot) || `an empty cell (${spot})`));
    this.#paintSoon();
  }

  #middle() {
    const far = (spot) => {
      const { x, y } = this.#layout.placeOf(spot);
      return Math.hypot(x - this.canvas.clientWidth / 2, y - this.canvas.clientHeight / 2);
    };
    return this.#layout?.spots.reduce((best, spot) => (best && far(best) <= far(spot) ? best : spot), null);
  }

  #targets() {
    return this.#position.legal.filter(({ from }) => from && from === this.#selected).map(({ to }) => to);
  }

  #paintSoon() {
    this.#frameRequest ||= requestAnimationFrame(() => this.#paint());
  }

  #dropPaint() {
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = 0;
  }

  #paint() {
    this.#dropPaint();
    if (!this.#position || !this.canvas.clientWidth) return;
    const phase = Math.min((performance.now() - this.#slideStart) / SLIDE_MS, 1);
    const overlays = { ...this.#overlays, selected: this.#selected, targets: this.#targets(), cursor: this.#cursor, carried: this.#carried };
    if (overlays.active && !overlays.line) overlays.ghost = this.#stepTo(this.#pointed);
    if (this.#selected) overlays.candidates = overlays.candidates?.filter(({ step }) => step.from === this.#selected);
    this.#layout = (BOARDS[this.#game] ?? BOARDS.plain).drawPosition(viewOf(this.canvas), this.#position.frame, overlays, phase);
    const live = overlays.ghost || this.#isMovable(this.#pointed);
    this.canvas.classList.toggle("live", Boolean(overlays.active && live));
    if (phase < 1) this.#paintSoon();
  }
}
