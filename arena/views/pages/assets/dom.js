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

/** A name, kept apart so that its writing direction cannot reorder the words around it. */
function nameOf(player) {
  return element("bdi", { title: player.name }, player.name);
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
