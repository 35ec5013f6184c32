// Has the board painted on the canvas, at any size and in either colour scheme. A board that has
// a `grid` of [columns, rows] can be zoomed and dragged.

const MOST_ZOOM = 8;
const ZOOM_STEP = 1.5;
const DRAG_PIXELS = 5; // a press that moves less is a click

class Stage {
  grid = null;
  zoom = 1;
  onPick = () => {}; // is told the x and y of a clicked cell
  onPan = () => {};
  #canvas = byId("board");
  #caption = byId("caption");
  #board = null;
  #centre = null; // in cells
  #placed = null; // the grid as it was last painted
  #press = null;
  #pointer = null;
  #shown = null;

  constructor() {
    const canvas = this.#canvas;
    canvas.onpointerdown = (event) => {
      if (this.grid && event.isPrimary && !event.button) {
        this.#press = { x: event.offsetX, y: event.offsetY, dragged: false };
        canvas.setPointerCapture(event.pointerId);
      }
      this.#point(event);
    };
    canvas.onpointermove = (event) => this.#point(event);
    canvas.onpointerup = () => {
      const cell = this.#press?.dragged === false && this.#placed.pointed;
      this.#press = null;
      if (cell) this.onPick(Math.floor(cell.x), Math.floor(cell.y));
    };
    canvas.onpointercancel = () => (this.#press = null);
    canvas.onpointerleave = (event) => {
      if (event.pointerType === "mouse") this.#pointer = null;
      this.#paint();
    };
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    byId("closer").onclick = () => this.zoomTo(this.zoom * ZOOM_STEP);
    byId("further").onclick = () => this.zoomTo(this.zoom / ZOOM_STEP);
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.#paint();
    new ResizeObserver(() => this.#paint()).observe(canvas);
  }

  load(board) {
    [this.#board, this.grid, this.#shown] = [board, board.grid, null];
    this.#centre = this.grid?.map((length) => length / 2);
    this.zoomTo(1);
  }

  /** `remark` stands under the board, in place of its legend. `centre` moves the view. */
  show({ at, remark, overlays = {}, centre }) {
    this.#shown = { at, remark, overlays };
    this.lookAt(centre ?? this.#centre);
  }

  lookAt(centre) {
    this.#centre = centre;
    this.#paint();
  }

  zoomTo(zoom) {
    this.#canvas.dataset.zoom = this.zoom = clamp(zoom, 1, MOST_ZOOM);
    byId("further").ariaDisabled = this.zoom === 1;
    byId("closer").ariaDisabled = this.zoom === MOST_ZOOM;
    this.#paint();
  }

  /** The point of the grid that is now so many pixels from the canvas's corner. */
  #cellsAt(x, y) {
    const { cell, left, top } = this.#placed;
    return [(x - left) / cell, (y - top) / cell];
  }

  #point(event) {
    const { offsetX: x, offsetY: y } = event;
    const press = event.isPrimary && this.#press;
    this.#pointer = { x, y };
    if (press && (press.dragged || Math.hypot(x - press.x, y - press.y) > DRAG_PIXELS)) {
      const { clientWidth: width, clientHeight: height } = this.#canvas;
      this.#press = { x, y, dragged: true };
      this.onPan();
      this.#centre = this.#cellsAt(width / 2 + press.x - x, height / 2 + press.y - y);
    }
    this.#paint();
  }

  /** What is under the pointer stays there. */
  #wheel(event) {
    const zoom = clamp(this.zoom * ZOOM_STEP ** clamp(-event.deltaY / 150, -1, 1), 1, MOST_ZOOM);
    if (!this.grid || zoom === this.zoom) return;
    event.preventDefault();
    const middle = this.#cellsAt(this.#canvas.clientWidth / 2, this.#canvas.clientHeight / 2);
    const pointed = this.#cellsAt(event.offsetX, event.offsetY);
    if (byId("follow").ariaPressed !== "true") this.#centre = pointed.map((far, axis) => mix(far, middle[axis], this.zoom / zoom));
    this.zoomTo(zoom);
  }

  #paint() {
    if (!this.#shown || !this.#canvas.clientWidth || !this.#canvas.clientHeight) return;
    const { at, remark, overlays } = this.#shown;
    const view = { ...viewOf(this.#canvas, this.#pointer), zoom: this.zoom, centre: this.#centre };
    const words = this.#board.draw(view, at, overlays);
    this.#placed = view.placed;
    this.#canvas.dataset.frame = at;
    this.#caption.textContent = words || remark || this.#board.legend;
    this.#caption.classList.toggle("pointed", Boolean(words || remark));
  }
}
