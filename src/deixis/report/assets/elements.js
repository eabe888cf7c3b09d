// What every other script uses. Labels, sentences and decisions are users' text: they reach the page
// only as text nodes, never as markup.

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("data").textContent);
const allRows = run.scenes.flatMap((scene) => scene.rows.map((row) => Object.assign(row, { scene })));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(onClick, ...children) {
  return Object.assign(element("button", "", ...children), { type: "button", onclick: onClick });
}

const grouped = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.max(least, Math.min(value, most));

// A message that goes by itself.
function say(message) {
  byId("said").replaceChildren(element("p", "", message));
}
