// Play, pause, step and scrub, by mouse and keyboard.

const GLIDE_SECONDS = 0.2; // the longest that a piece takes to reach its next place
const STRIDE = 10; // frames, with Shift or the page keys

class Playback {
  frame = 0;
  #end = 0;
  #pace = 1;
  #playing = false;
  #wait = 0; // the share of this frame's time that is still to pass
  #shown = 0; // trails `frame` while pieces glide
  #then = null; // the time of the last animation step, if another is due
  #calm = matchMedia("(prefers-reduced-motion: reduce)");
  #onFrame;
  #onPaint;
  #keys;

  /** `onFrame` gets each whole frame, and `onPaint` also the fractions between them. `keys` has more actions. */
  constructor(onFrame, onPaint, keys) {
    this.#keys = keys;
    this.#onFrame = onFrame;
    this.#onPaint = onPaint;
    byId("first").onclick = () => this.seek(0);
    byId("back").onclick = () => this.seek(this.frame - 1);
    byId("play").onclick = () => this.toggle();
    byId("forward").onclick = () => this.seek(this.frame + 1);
    byId("last").onclick = () => this.seek(this.#end);
    byId("scrub").oninput = (event) => this.seek(event.target.valueAsNumber);
    addEventListener("keydown", (event) => this.#press(event));
  }

  load(frames, pace, frame) {
    this.#end = byId("scrub").max = frames - 1;
    this.#pace = pace;
    this.#shown = Infinity;
    this.seek(frame);
  }

  seek(frame) {
    this.#setPlaying(false);
    this.#go(frame);
  }

  toggle() {
    if (!this.#playing && this.frame === this.#end) this.#go(0);
    this.#wait = 0;
    this.#setPlaying(!this.#playing);
    this.#animate();
  }

  repaint() {
    this.#animate();
  }

  #setPlaying(playing) {
    this.#playing = playing;
    byId("play").classList.toggle("playing", playing);
    byId("play").setAttribute("aria-label", playing ? "Pause" : "Play");
  }

  #go(frame) {
    this.frame = byId("scrub").value = clamp(frame, 0, this.#end);
    if (Math.abs(this.frame - this.#shown) >= 2 || this.#calm.matches) this.#shown = this.frame;
    this.#onFrame(this.frame);
    this.#animate();
  }

  #animate() {
    if (this.#then !== null) return;
    this.#then = performance.now();
    requestAnimationFrame((now) => this.#advance(now));
  }

  #advance(now) {
    const seconds = clamp((now - this.#then) / 1000, 0, 0.25);
    const rate = this.#playing ? this.#pace * byId("speed").value : 0;
    this.#then = now;
    this.#wait -= seconds * rate;
    if (this.#playing && this.#wait <= 0) {
      const frames = 1 + Math.floor(-this.#wait);
      this.#wait += frames;
      this.#go(this.frame + frames);
      this.#setPlaying(this.frame < this.#end);
    }
    const reach = seconds * Math.max(rate, 1 / GLIDE_SECONDS);
    this.#shown = clamp(this.frame, this.#shown - reach, this.#shown + reach);
    this.#onPaint(this.#shown);
    if (this.#playing || this.#shown !== this.frame) requestAnimationFrame((t) => this.#advance(t));
    else this.#then = null;
  }

  #press(event) {
    const { key, target } = event;
    const taken = target.matches(key === " " ? "button, select, summary, #find" : "#find");
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (taken || chord) return;
    const step = event.shiftKey ? STRIDE : 1;
    const speed = byId("speed");
    const hasten = (by) => (speed.selectedIndex = clamp(speed.selectedIndex + by, 0, speed.length - 1));
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.frame - step),
      ArrowRight: () => this.seek(this.frame + step),
      PageUp: () => this.seek(this.frame - STRIDE),
      PageDown: () => this.seek(this.frame + STRIDE),
      Home: () => this.seek(0),
      End: () => this.seek(this.#end),
      "-": () => hasten(-1),
      "+": () => hasten(1),
      "=": () => hasten(1),
      ...this.#keys,
    }[key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
