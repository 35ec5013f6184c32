// Selects one ship, fleet or shipyard, tells its story and keeps it in view.
//
// A board that allows this has `pieces`:
//   noun               what they are called
//   at(frame, x, y)    the ids of those in a cell, or just lost there
//   lifeOf(id)         null, or { name, first, cells, end, fate }: its first frame, its [x, y] from
//                      then on, and the place of its end and words for that, if it has one
//   describe(id, frame)   words for it, at a frame of its life

const FOLLOWING_ZOOM = 2.5;

class Tracker {
  id = "";
  #life = null;
  #frame = 0;
  #following = false;
  #pieces;
  #replayData;
  #stage;
  #seek;
  #changed;

  constructor(board, replayData, stage, seek, changed) {
    [this.#pieces, this.#replayData, this.#stage] = [board.pieces, replayData, stage];
    [this.#seek, this.#changed] = [seek, changed];
    byId("tracker").hidden = !board.pieces;
    if (!board.pieces) return;
    byId("find").placeholder = byId("find").ariaLabel = `Find a ${board.pieces.noun} by its id`;
    byId("find").onchange = () => this.#find(byId("find").value.trim());
    byId("follow").onclick = () => this.#setFollowing(!this.#following);
    byId("born").onclick = () => seek(this.#life.first);
    byId("gone").onclick = () => seek(this.#last + 1);
    stage.onPick = (x, y) => {
      const ids = board.pieces.at(this.#frame, x, y);
      this.select(ids[ids.indexOf(this.id) + 1] ?? "");
    };
    stage.onPan = () => this.#following && this.#setFollowing(false);
  }

  get #last() {
    return this.#life.first + this.#life.cells.length - 1;
  }

  select(id) {
    if (!this.#pieces) return;
    this.#life = id ? this.#pieces.lifeOf(id) : null;
    byId("find").value = this.id = this.#life ? id : "";
    for (const name of ["follow", "born", "gone"]) byId(name).disabled = !this.#life;
    this.#setFollowing(this.#following && Boolean(this.#life));
  }

  /** Looks at the place of an event. */
  visit({ point }) {
    if (!point) return;
    this.#setFollowing(false);
    this.#stage.lookAt(point.map((far) => far + 0.5));
  }

  follow(frame) {
    this.#frame = frame;
    if (!this.#pieces) return;
    const { unit, numbers } = this.#replayData;
    const life = this.#life;
    const fate = life?.fate ? `At ${unit} ${numbers[this.#last + 1]}: ${life.fate}` : "It lasts to the end.";
    let words = `Click a ${this.#pieces.noun} to select it.`;
    if (life && frame < life.first) words = `${life.name} appears at ${unit} ${numbers[life.first]}.`;
    else if (life && frame > this.#last) words = `${life.name} is gone. ${fate}`;
    else if (life) words = `${this.#pieces.describe(this.id, frame)}. ${fate}`;
    byId("story").textContent = capitalised(words);
  }

  dress(shown) {
    const life = this.#life;
    const { last, next, phase } = between(shown.at);
    if (!life || next < life.first) return shown;
    const trail = [...life.cells, ...(life.end ? [life.end] : [])].slice(0, next - life.first + 1);
    const [from, to] = [trail[last - life.first] ?? trail.at(-1), trail.at(-1)];
    const place = to.map((far, axis) => far - wrappedStep(from[axis], far, this.#stage.grid[axis]) * (1 - phase));
    const centre = this.#following ? place.map((far) => far + 0.5) : null;
    return { ...shown, centre, overlays: { selected: { id: this.id, place, trail, gone: next > this.#last } } };
  }

  #find(id) {
    this.select(id);
    if (this.#life) {
      this.#seek(clamp(this.#frame, this.#life.first, this.#last));
      this.#setFollowing(true);
    } else if (id) {
      byId("find").value = id;
      byId("story").textContent = `This game has no ${this.#pieces.noun} ${id}.`;
    }
  }

  #setFollowing(following) {
    if (following && !this.#following) this.#stage.zoomTo(Math.max(this.#stage.zoom, FOLLOWING_ZOOM));
    byId("follow").ariaPressed = this.#following = following;
    this.follow(this.#frame);
    this.#changed();
  }
}
