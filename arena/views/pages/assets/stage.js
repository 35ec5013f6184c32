// Keeps the canvas sharp at any size, in either colour scheme, and has the board painted on it.

class Stage {
  #canvas = byId("board");
  #caption = byId("caption");
  #dark = matchMedia("(prefers-color-scheme: dark)");
  #pointer = null;
  #shown = null;

  constructor() {
    const point = (pointer) => {
      this.#pointer = pointer;
      this.#paint();
    };
    const follow = (event) => point({ x: event.offsetX, y: event.offsetY });
    this.#canvas.onpointermove = this.#canvas.onpointerdown = follow;
    this.#canvas.onpointerleave = (event) => event.pointerType === "mouse" && point(null);
    this.#dark.onchange = () => this.#paint();
    new ResizeObserver(() => this.#paint()).observe(this.#canvas);
  }

  /** `remark` stands under the board, in place of its legend. */
  show(board, at, remark) {
    this.#shown = { board, at, remark };
    this.#paint();
  }

  #paint() {
    const canvas = this.#canvas;
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!this.#shown || !width || !height) return;
    const { board, at, remark } = this.#shown;
    canvas.width = Math.round(width * devicePixelRatio); // which also clears it and its state
    canvas.height = Math.round(height * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.lineCap = pen.lineJoin = "round";
    const view = { pen, width, height, dark: this.#dark.matches, pointer: this.#pointer };
    const words = board.draw(view, at);
    this.#caption.textContent = words || remark || board.legend;
    this.#caption.classList.toggle("pointed", Boolean(words || remark));
  }
}
