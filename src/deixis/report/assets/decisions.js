// A reviewer's decisions: kept in the browser, undone, and saved to the file that `deixis.decisions` reads.

const VERDICTS = { accept: "accepted", reject: "rejected", edit: "edited", drop: "passed over" };
const MOST_UNDONE = 200;

// An item for each decision, so that two tabs, or two parts of one run, never write over each other's.
const STORED = `deixis:${run.id}:`;
const decisions = new Map(); // by fingerprint
const steps = { undo: [], redo: [] }; // a step lists [fingerprint, the decision to go back to]
let isUnsaved = false;
let isKept = true;

const hasWords = (text) => /[^\s\p{C}\p{Default_Ignorable_Code_Point}]/u.test(text); // or the export refuses it
const decisionOn = (row) => decisions.get(row.fingerprint);

function withStorage(use) {
  try {
    use();
  } catch {
    isKept = false; // it is full, or the browser allows a file none
  }
}

function recallDecisions() {
  if (!isKept) return; // then more are here than there
  withStorage(() => {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(`${STORED}on:`));
    decisions.clear();
    for (const each of keys.map((key) => JSON.parse(localStorage.getItem(key)))) decisions.set(each.fingerprint, each);
    isUnsaved = localStorage.getItem(`${STORED}unsaved`) === "true";
    Object.assign(steps, JSON.parse(sessionStorage.getItem(`${STORED}steps`)));
  });
}

function markUnsaved(is) {
  isUnsaved = is;
  withStorage(() => localStorage.setItem(`${STORED}unsaved`, is));
}

// Takes a step, and puts the one that reverses it on a stack.
function take(step, stack) {
  stack.push(step.map(([fingerprint]) => [fingerprint, decisions.get(fingerprint) ?? null]));
  stack.splice(0, stack.length - MOST_UNDONE);
  for (const [fingerprint, decision] of step) {
    const key = `${STORED}on:${fingerprint}`;
    if (decision) decisions.set(fingerprint, decision);
    else decisions.delete(fingerprint);
    withStorage(() => (decision ? localStorage.setItem(key, JSON.stringify(decision)) : localStorage.removeItem(key)));
  }
  withStorage(() => sessionStorage.setItem(`${STORED}steps`, JSON.stringify(steps)));
  markUnsaved(true);
}

// Each change is [row, its verdict and what goes with that], or [row, null] to clear. One undo reverses them all.
function decide(...changes) {
  const whole = (row, decision) => ({ record: row.id, fingerprint: row.fingerprint, was: row.text, ...decision });
  steps.redo = [];
  take(changes.map(([row, decision]) => [row.fingerprint, decision && whole(row, decision)]), steps.undo);
}

// Undoes or redoes, and gives the row that the step was taken on.
function retrace(from, to) {
  const step = steps[from].pop();
  if (!step) return undefined;
  take(step, steps[to]);
  return allRows.find((row) => row.fingerprint === step[0][0]);
}

function saveDecisions(estimate) {
  const head = JSON.stringify({ deixis_review: run.format, records: run.title, run: run.id, estimate });
  const sorted = [...decisions.values()].sort((a, b) => a.record.localeCompare(b.record, "en", { numeric: true }));
  const lines = sorted.map((decision) => JSON.stringify(decision));
  const file = new Blob([`${head.slice(0, -1)},"decisions":[\n${lines.join(",\n")}\n]}\n`], { type: "application/json" });
  Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: "review.json" }).click();
  markUnsaved(false);
}

function isDecision(given) {
  const isText = (value) => typeof value === "string";
  return (
    [given?.record, given?.fingerprint, given?.verdict, given?.reason ?? ""].every(isText) &&
    Object.hasOwn(VERDICTS, given.verdict) &&
    (given.verdict !== "edit" || (isText(given.text) && hasWords(given.text)))
  );
}

// Adds a saved file's decisions to those here, and says what came of it.
function openDecisions(content) {
  let file = null;
  try {
    file = JSON.parse(content);
  } catch {} // told below, like any other file that is no review
  if (typeof file?.deixis_review === "number" && file.deixis_review !== run.format) {
    return `its format is ${file.deixis_review}, and this page reads format ${run.format}.`;
  }
  if (file?.deixis_review !== run.format || !Array.isArray(file.decisions) || !file.decisions.every(isDecision)) {
    return "it isn't a review, as the Save button writes it.";
  }
  // Of another run, only what is decided on these very sentences and boxes still holds.
  const here = new Set(allRows.map((row) => row.fingerprint));
  const kept = file.decisions.filter((each) => file.run === run.id || here.has(each.fingerprint));
  if (!kept.length) return file.decisions.length ? "it is a review of other records." : "it holds no decision.";
  steps.redo = [];
  take(kept.map((each) => [each.fingerprint, each]), steps.undo);
  const others = file.decisions.length - kept.length;
  return `${plural(kept.length, "decision")} taken${others ? `, and ${grouped(others)} left: their records aren't here` : ""}.`;
}
