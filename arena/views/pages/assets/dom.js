// The page's data, and the making of elements. Users' text only ever becomes a text node.

const DATA = JSON.parse(byId("data")?.textContent ?? "null");

function byId(id) {
  return document.getElementById(id);
}

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** How many characters of a name it shares, from the start, with the name that is most like it. */
function sharedLength(letters) {
  const players = DATA?.players ?? DATA?.games?.flatMap(({ sides }) => sides) ?? [];
  const lengths = [...new Set(players.map(({ name }) => name))].map((name) => {
    const others = [...name];
    const differs = letters.findIndex((letter, at) => letter !== others[at]);
    return differs < 0 && others.length > letters.length ? letters.length : differs;
  });
  return Math.max(0, ...lengths);
}

const nameParts = new Map();

/**
 * A name, kept apart so that its writing direction cannot reorder the words around it.
 * If room is short, the start that it shares with another name is cut first.
 */
function nameOf({ name }) {
  if (!nameParts.has(name)) {
    const letters = [...name];
    const shared = sharedLength(letters);
    nameParts.set(name, shared < 8 ? [name] : [letters.slice(0, shared - 3).join(""), letters.slice(shared - 3).join("")]);
  }
  return element("bdi", { className: "name", title: name }, ...nameParts.get(name).map((part) => element("span", {}, part)));
}

/** Undoes `packed` in page.py. */
async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

function spellSeconds(seconds) {
  if (Math.abs(seconds) < 1) return `${Number((seconds * 1000).toPrecision(3))} ms`;
  if (seconds < 100) return `${Number(seconds.toPrecision(3))} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
