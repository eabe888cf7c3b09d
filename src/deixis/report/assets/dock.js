// The strip at the foot of the window: the lit sentence, and what a reviewer can do with it.

const REASONS = ["wrong object", "fits others too", "wrong label or box", "too hard to see", "awkward wording"];
const typed = () => byId("typed").value.toWellFormed().trim().replace(/\s+/g, " ");
let question = null; // { choices: [[words, what to do]], onTyped }

const isAsking = () => question !== null;
const hasChoice = (row) => variantsOf(row).length > 1;

function showDock() {
  const row = litSpot()?.row;
  const hint = "Choose a sentence or a box, or start.";
  byId("accept").firstChild.textContent = row ? "Accept" : "Start";
  byId("current").replaceChildren(...(row ? lineOf(row) : [element("span", "faint", hint)]));
  for (const [id, { suits }] of Object.entries(ACTIONS)) {
    byId(id).disabled = isAsking() || (row ? !suits(row) : id !== "accept"); // Accept would lose what is being typed
  }
  byId("undo").disabled = !steps.undo.length;
  byId("save").disabled = !decisions.size && !isUnsaved;
  byId("save").classList.toggle("unsaved", isUnsaved);
  byId("unkept").hidden = isKept;
  const isSample = chosenOrder() === "sample";
  const found = isSample && estimate();
  const sentences = listed.flat().filter((each) => each.text);
  const done = isSample ? (found?.judged ?? 0) : sentences.filter(decisionOn).length;
  byId("progress").textContent = `${grouped(done)} of ${grouped(sentences.length)} done${found ? ` · ${rateOf(found)}` : ""}`;
  byId("progress").hidden = !sentences.length;
  byId("dock").style.setProperty("--done", done / (sentences.length || 1));
}

// The estimate above the cards grows as it fills, and the card in hand must not move with it.
function showDecisions() {
  const top = () => byId("scenes").getBoundingClientRect().top;
  const before = top();
  showEstimate();
  window.scrollBy(0, top() - before);
  for (const card of cards) card.refresh();
  showDock();
}

function decideAndGoOn(...changes) {
  const isOpen = chosenOrder() === "sample" ? (row) => !isJudged(row) : (row) => !decisionOn(row);
  const wasSaid = Boolean(changes[0][0].text);
  const suits = (row) => isOpen(row) && Boolean(row.text) === wasSaid;
  decide(...changes);
  choose(chosen);
  showDecisions();
  if (step(1, suits)) return;
  const left = listed.flat().filter(suits);
  if (left.length && goTo(left[0])) return say(`Back to ${plural(left.length, "record")} left undecided.`);
  say("All of these are decided. Save the review, and give it to deixis export as --review.");
  if (chosenOrder() !== "sample") return;
  choose(null);
  window.scrollBy(0, byId("estimate").getBoundingClientRect().top - clearView()[0] - 6);
}

function ask(title, choices, typing = null) {
  question = { choices, onTyped: typing?.onTyped };
  const offers = choices.map(([words, act], place) =>
    button(act, place < 9 && element("kbd", "", `${place + 1}`), element("bdi", "", words)),
  );
  byId("asked").textContent = title;
  byId("choices").replaceChildren(...offers);
  byId("typing").hidden = !typing;
  const { value = "", hint = "" } = typing ?? {};
  Object.assign(byId("typed"), { value, placeholder: hint, ariaLabel: hint, rows: choices.length ? 1 : 3 });
  byId("question").hidden = false;
  (offers[0] ?? byId("typed")).focus({ preventScroll: true });
  showDock();
}

function closeQuestion() {
  question = null;
  if (byId("question").contains(document.activeElement)) document.activeElement.blur();
  byId("question").hidden = true;
}

// The object keeps this sentence, and those of its others that were decided on for themselves.
function chooseVariant(row, variant) {
  const others = variantsOf(row).filter((each) => each !== row && each !== variant && !decisionOn(each));
  const kept = decisionOn(variant)?.verdict === "edit" ? decisionOn(variant) : { verdict: "accept" };
  const replaced = row === variant ? [] : [[row, { verdict: "reject", reason: "a variant is better" }]];
  decideAndGoOn(...replaced, [variant, kept], ...others.map((each) => [each, { verdict: "drop" }]));
}

const textOf = (row) => decisionOn(row)?.text ?? row.text ?? "";

// Each has a button of this id, and a key in `keys.js`.
const ACTIONS = {
  accept: {
    suits: (row) => row.text,
    act: (row) => decideAndGoOn([row, decisionOn(row)?.verdict === "edit" ? decisionOn(row) : { verdict: "accept" }]),
  },
  reject: {
    suits: (row) => row.text,
    act(row) {
      const reject = (reason) => decideAndGoOn([row, { verdict: "reject", reason }]);
      const typing = { hint: "Another reason", onTyped: reject };
      ask("Why is it rejected?", REASONS.map((reason) => [reason, () => reject(reason)]), typing);
    },
  },
  variant: {
    suits: hasChoice,
    act: (row) => ask("Which one is kept?", variantsOf(row).map((each) => [textOf(each), () => chooseVariant(row, each)])),
  },
  edit: {
    suits: () => true,
    act(row) {
      function onTyped(text) {
        const same = [row, ...variantsOf(row)].find((each) => each.text === text);
        if (same && same !== row) chooseVariant(row, same); // or the export would have it twice
        else decideAndGoOn([row, same ? { verdict: "accept" } : { verdict: "edit", text }]);
      }
      const offers = row.suggestion ? [[row.suggestion, () => onTyped(row.suggestion)]] : [];
      ask("The export will try to prove your words.", offers, { value: textOf(row), hint: "Your sentence", onTyped });
    },
  },
};

// The sample counts only in turn, so it goes on from its first gap, whatever is in view.
function start() {
  const isOpen = (row) => row.text && !isJudged(row);
  const due = chosenOrder() === "sample" && sampleRows.find(isOpen);
  return due ? goTo(due) : step(1, isOpen) || step(1);
}

// With nothing lit, the first key or tap only finds the first sentence: nothing is decided unseen.
function act(id) {
  const spot = litSpot();
  if (!spot?.row) return start();
  if (!ACTIONS[id].suits(spot.row)) return false;
  const [[top, bottom], box] = [clearView(), spot.card.element.getBoundingClientRect()];
  choose(spot);
  reveal(spot.card);
  return box.bottom > top && box.top < bottom && ACTIONS[id].act(spot.row);
}

function clearDecision() {
  const row = litSpot()?.row;
  if (row && decisionOn(row)) decide([row, null]);
  showDecisions();
}

function goBack(from, to) {
  const row = retrace(from, to);
  showDecisions();
  if (row && !goTo(row)) say(`The ${from} was of ${row.id}, which isn't listed.`);
}

function save() {
  saveDecisions(estimate());
  showDock();
  say(`${plural(decisions.size, "decision")} saved as review.json, among your downloads.`);
}
