// Which records are listed, and in what order. The page's address holds both, for Back and a reload.

const folded = (text) => text.normalize("NFKC").toLowerCase();
const valuesOf = (read) => [...new Set(allRows.flatMap(read))].sort().map((value) => [value, value]);
const atLeast = (noun, counts) => counts.map((count) => [count, `${count}+ ${noun}`]);
const rowsById = new Map(allRows.map((row) => [row.id, row]));
const sampleRows = run.sample.map((id) => rowsById.get(id));

// Each becomes a list beside the search box. `choices` are [value, words].
const FILTERS = {
  status: {
    label: "Any status",
    choices: [["said", "with a sentence"], ["unsaid", "without a sentence"], ...valuesOf((row) => row.status)],
    passes: (row, value) => value === row.status || value === (row.text ? "said" : "unsaid"),
  },
  name: { label: "Any name", choices: valuesOf((row) => row.name), passes: (row, value) => row.name === value },
  family: {
    label: "Any wording",
    choices: valuesOf((row) => row.families),
    passes: (row, value) => row.families.includes(value),
  },
  rivals: {
    label: "Any rivals",
    choices: atLeast("rivals", [1, 2, 3, 5]),
    passes: (row, least) => row.rivalCount >= Number(least),
  },
  relations: {
    label: "Any relations",
    choices: atLeast("relations", [1, 2]),
    passes: (row, least) => row.relationCount >= Number(least),
  },
  decision: {
    label: "Any decision",
    choices: [["none", "undecided"], ...Object.entries(VERDICTS)],
    passes: (row, value) => (decisionOn(row)?.verdict ?? (row.text && "none")) === value,
  },
};

const byDoubt = (one, other) => one.doubt.map((value, at) => other.doubt[at] - value).find(Boolean) ?? 0;
const alone = (rows) => rows.map((row) => [row]);

// Each becomes a tab. `cards` gives the rows of each card, which are of one scene.
const ORDERS = {
  scene: { label: "By scene", cards: (passes) => run.scenes.map((scene) => scene.rows.filter(passes)) },
  doubt: {
    label: "Least sure first",
    cards: (passes) => alone(allRows.filter((row) => row.text && passes(row)).sort(byDoubt)),
  },
  // No filter applies: what passed it would be no random sample.
  ...(sampleRows.length && { sample: { label: "Random sample", cards: () => alone(sampleRows) } }),
};

const chosenOrder = () => byId("orders").querySelector(":checked").value;
const filterIds = ["search", ...Object.keys(FILTERS)];

function searched(row) {
  const { scene, pieces, name, id } = row;
  row.searched ??= folded([pieces.map(([words]) => words).join(""), name, id, scene.id, scene.image ?? ""].join("\n"));
  const { text = "", reason = "" } = decisionOn(row) ?? {};
  return `${row.searched}\n${folded(`${text}\n${reason}`)}`;
}

function listedCards() {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const inUse = Object.entries(FILTERS).map(([id, filter]) => [filter, byId(id).value]).filter(([, value]) => value);
  const passes = (row) =>
    inUse.every(([filter, value]) => filter.passes(row, value)) && words.every((word) => searched(row).includes(word));
  return ORDERS[chosenOrder()].cards(passes).filter((rows) => rows.length);
}

function countOf(rows) {
  const objects = new Set(rows.flatMap((row) => row.targets.map((id) => JSON.stringify([row.scene.id, id])))).size;
  const scenes = plural(new Set(rows.map((row) => row.scene)).size, "scene");
  const sentences = rows.filter((row) => row.text).length;
  if (!objects && sentences) return `${plural(sentences, "sentence")} in ${scenes}`;
  return `${plural(objects, "object")} in ${scenes}${sentences ? ` · ${plural(sentences, "sentence")}` : ""}`;
}

function addControls() {
  for (const [id, { label, choices }] of Object.entries(FILTERS)) {
    const list = Object.assign(element("select", ""), { id, ariaLabel: label.replace("Any ", "") });
    for (const [value, words] of [["", label], ...choices]) list.add(new Option(words, value));
    byId("filters").append(list);
  }
  for (const [value, { label }] of Object.entries(ORDERS)) {
    const tab = Object.assign(element("input", ""), { type: "radio", name: "order", value });
    byId("orders").append(element("label", "", tab, label));
  }
}

function writeAddress(place) {
  const state = { order: chosenOrder(), ...Object.fromEntries(filterIds.map((id) => [id, byId(id).value])), ...place };
  try {
    history.replaceState(null, "", `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`);
  } catch {} // a browser limits how often, and a key that is held down passes that
}

// Sets the controls, and gives the place that was written with them.
function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const id of filterIds) {
    byId(id).value = state.get(id) ?? "";
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  const order = Object.hasOwn(ORDERS, state.get("order")) ? state.get("order") : run.order;
  for (const tab of byId("orders").querySelectorAll("input")) tab.checked = tab.value === order;
  return { page: Number.parseInt(state.get("page")) || 1, row: rowsById.get(state.get("record")) };
}
