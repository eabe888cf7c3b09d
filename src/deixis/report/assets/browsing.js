// Pages of cards, and the one spot that is lit: that under the pointer, or else the one that is chosen.

const CARDS_ON_A_PAGE = 10;
const RESTING = 10; // pixels that a pointer may drift after a key or a click, and not take over

let listed = []; // the rows of each card, on all pages
let page = 0;
let cards = [];
let chosen = null;
let pointed = null;
let pointer = null;
let restingAt = null;
let revealed = null; // { card, top }, until the page is scrolled away from it

const litSpot = () => pointed ?? chosen;
const pageCount = () => Math.max(1, Math.ceil(listed.length / CARDS_ON_A_PAGE));

function relight() {
  const spot = litSpot();
  for (const card of cards) {
    if (card.spot || card === spot?.card) card.show(card === spot?.card ? spot : null);
  }
  showDock();
}

function point(spot, event) {
  if (event) {
    const isResting = restingAt && Math.hypot(event.clientX - restingAt[0], event.clientY - restingAt[1]) < RESTING;
    if (event.pointerType === "touch" || isResting || isAsking()) return;
    restingAt = null;
  }
  if (spot?.card === pointed?.card && spot?.row === pointed?.row && spot?.object === pointed?.object) return;
  pointed = spot;
  relight();
}

function choose(spot) {
  const left = chosen?.card;
  [chosen, pointed, restingAt] = [spot, null, pointer];
  closeQuestion();
  if (left !== spot?.card) left?.hold(null);
  spot?.card.hold(spot.row);
  relight();
  if (spot && spot.object === undefined) spot.card.picture.follow?.(); // a pointer may be resting on the plan
  writeAddress({ page: page + 1, record: spot?.row?.id });
}

// The part of the window that neither the bar nor the dock covers.
function clearView() {
  const isStuck = getComputedStyle(byId("bar")).position === "sticky";
  return [isStuck ? byId("bar").offsetHeight : 0, byId("dock").getBoundingClientRect().top];
}

// Always to the same place, so that the eye needn't look for the next picture.
function reveal(card, always = false) {
  const [[top, bottom], box] = [clearView(), card.element.getBoundingClientRect()];
  if (always || box.top < top || box.bottom > bottom) window.scrollBy(0, box.top - top - 6);
  revealed = { card, top: card.element.getBoundingClientRect().top };
}

function noteScrolling() {
  if (revealed && Math.abs(revealed.card.element.getBoundingClientRect().top - revealed.top) > 2) revealed = null;
}

// Cards are as tall as the window, so a phone's keyboard, or a turn of the phone, would bring another into view.
function keepInView() {
  if (chosen && chosen.card === revealed?.card) reveal(chosen.card, true);
}

function showPage(wanted) {
  page = clamp(wanted, 0, pageCount() - 1);
  const first = page * CARDS_ON_A_PAGE;
  const caption = (rows, place) =>
    chosenOrder() === "scene" ? plural(rows.length, "record") : `${grouped(first + place + 1)} of ${grouped(listed.length)}`;
  cards = listed.slice(first, first + CARDS_ON_A_PAGE).map((rows, place) => new Card(rows, caption(rows, place)));
  byId("scenes").replaceChildren(...cards.map((card) => card.element));
  byId("nothing").hidden = cards.length > 0;
  for (const pager of document.querySelectorAll(".pager")) {
    const [previous, place, next] = pager.children;
    place.textContent = `page ${page + 1} of ${pageCount()}`;
    [previous.disabled, next.disabled] = [page === 0, page === pageCount() - 1];
  }
  choose(null);
}

function turn(step) {
  if (page + step < 0 || page + step >= pageCount()) return;
  showPage(page + step);
  reveal(cards[0], true);
}

function relist(wanted = 0) {
  listed = listedCards();
  byId("count").textContent = countOf(listed.flat());
  document.body.dataset.order = chosenOrder();
  showPage(wanted);
}

// A new list is read from its top, however far down the last one was.
function listAnew() {
  relist();
  const above = byId("summary").getBoundingClientRect().bottom;
  if (above < 0) window.scrollBy(0, above);
}

// A row that isn't listed is shown as a guest of a card of its scene, if there is one.
function goTo(row) {
  const isOfScene = (rows) => rows[0].scene === row.scene;
  const here = chosen && isOfScene(chosen.card.rows) ? listed.indexOf(chosen.card.rows) : listed.findIndex(isOfScene);
  const place = [listed.findIndex((rows) => rows.includes(row)), here].find((each) => each >= 0);
  if (place === undefined) return false;
  const wanted = Math.floor(place / CARDS_ON_A_PAGE);
  if (wanted !== page) showPage(wanted);
  const [card, left] = [cards[place % CARDS_ON_A_PAGE], chosen?.card];
  choose({ card, row });
  reveal(card, card !== left);
  return true;
}

// Goes to the nearest row that way which `suits`, and says whether there was one.
function step(direction, suits = () => true) {
  const rows = listed.flat();
  const inView = cards.find((card) => card.element.getBoundingClientRect().bottom > clearView()[0] + 160);
  const card = chosen?.card ?? inView ?? cards.at(-1);
  if (!card) return false;
  const isOnRow = card.rows.includes(chosen?.row);
  const from = isOnRow ? rows.indexOf(chosen.row) + direction : rows.indexOf(card.rows[0]);
  const next = (direction > 0 || !isOnRow ? rows.slice(from) : rows.slice(0, from + 1).reverse()).find(suits);
  return Boolean(next) && goTo(next);
}
