// The keyboard.

function clearAll() {
  if (isAsking()) return choose(chosen);
  byId("filters").reset();
  document.activeElement.blur();
  return relist();
}

const MOVES = {
  j: () => step(1),
  k: () => step(-1),
  n: () => turn(1),
  p: () => turn(-1),
  "/": () => byId("search").select(),
};
const DECISIONS = {
  a: () => act("accept"),
  r: () => act("reject"),
  v: () => act("variant"),
  e: () => act("edit"),
  x: clearDecision,
  u: () => goBack("undo", "redo"),
  y: () => goBack("redo", "undo"),
  s: () => byId("save").click(),
};

function keysAt(target) {
  if (target === byId("search")) return { enter: MOVES.j, arrowdown: MOVES.j };
  if (target === byId("typed")) return { enter: () => byId("typing").requestSubmit() };
  if (isAsking()) {
    const fields = [...byId("question").querySelectorAll("#choices button, #typing:not([hidden]) textarea")];
    const move = (by) => () => fields.at((fields.indexOf(target) + by) % fields.length).focus();
    const numbered = question.choices.slice(0, 9).map(([, act], place) => [place + 1, act]);
    return { ...Object.fromEntries(numbered), j: move(1), k: move(-1), arrowdown: move(1), arrowup: move(-1) };
  }
  // A filter that has the focus would take these letters for the start of a choice. An open one still does.
  return { ...MOVES, ...DECISIONS, ...(target.matches("li") && { arrowdown: MOVES.j, arrowup: MOVES.k }) };
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const [key, actions] = [event.key.toLowerCase(), { escape: clearAll, ...keysAt(event.target) }];
  if (!Object.hasOwn(actions, key)) return;
  event.preventDefault();
  if (!(event.repeat && Object.hasOwn(DECISIONS, key))) actions[key](); // a key held down decides once
}
