// One record, as `entries.py` gives it: its words, its badges, its line in a list and the facts below that.

const isNegative = (row) => !row.targets.length;

// Each gives a badge's [kind, words], or nothing.
const BADGES = [
  (row) => {
    const confidence = row.confidence === null ? "" : ` ${Math.floor(100 * row.confidence + 1e-9)}%`;
    return (row.status !== "unique" || confidence) && ["status", row.status + confidence];
  },
  (row) => {
    const { verdict, reason } = decisionOn(row) ?? {};
    return verdict && [`verdict ${verdict}`, reason || VERDICTS[verdict]];
  },
];

function wordsOf(row) {
  const { verdict, text } = decisionOn(row) ?? {};
  const pieces = verdict === "edit" ? [[text, ""]] : row.pieces;
  const made = element("bdi", "words", ...pieces.map(([words, role]) => element("span", role, words)));
  made.classList.toggle("faint", verdict !== "edit" && (!row.text || isNegative(row)));
  made.classList.toggle("struck", verdict === "reject" || verdict === "drop");
  return made;
}

function lineOf(row) {
  const badges = BADGES.map((badge) => badge(row)).filter(Boolean);
  return [wordsOf(row), ...badges.map(([kind, words]) => element("small", kind, words))];
}

function factsOf(row) {
  const was = decisionOn(row)?.verdict === "edit" && `Was: ${row.text ?? "no sentence"}`;
  const task = isNegative(row) && "A negative: it is right if it fits nothing in the picture.";
  const facts = [row.id, plural(row.rivalCount, "same-name rival"), ...row.families].join(" · ");
  const instead = row.suggestion && `Proved in its place: ${row.suggestion}. Edit offers it.`;
  return [was, task, row.seen, row.audit, instead, facts].filter(Boolean).map((words) => element("p", "", words)).concat(element("code", "", row.program));
}

// The sentences that may be chosen for its object or set, itself among them. Audited ones each stand alone.
function variantsOf(row) {
  if (isNegative(row) || row.audit) return [];
  return row.scene.rows.filter((other) => other.text && other.object === row.object && !isNegative(other));
}
