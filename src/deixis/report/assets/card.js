// A picture beside some of its scene's records. It shows a spot, { row } or { object } for one that has no
// record, and tells `browsing.js` which is pointed at or chosen.

const REACH = { mouse: 4, finger: 16 };
const SAME_PLACE = 8; // pixels within which a second click goes on to the next object under it

class Card {
  constructor(rows, caption) {
    this.rows = rows;
    this.scene = rows[0].scene;
    this.picture = this.scene.plan ? new Plan(this.scene) : new Picture(this.scene);
    this.items = new Map(rows.map((row, place) => [row, this.itemFor(row, rows[place - 1])]));
    this.guest = null; // a row that the filters or the order hide, listed while it is chosen
    this.items.get(rows[0]).tabIndex = 0; // Tab goes from card to card
    this.list = Object.assign(element("ul", "", ...this.items.values()), { tabIndex: -1 });
    this.facts = Object.assign(element("div", "facts"), { tabIndex: -1 });
    this.loupe = Object.assign(element("canvas", "loupe"), { width: 360, height: 360, hidden: true });
    this.stack = element("div", "stack");
    const about = [this.scene.image, caption, this.scene.basis].filter(Boolean).join(" · ");
    const heading = element("h2", "", element("bdi", "", `Scene ${this.scene.id}`), element("small", "", about));
    const phrases = element("div", "phrases", this.stack, this.list, element("div", "detail", this.facts, this.loupe));
    const picture = this.picture.frame ?? this.picture.element;
    this.element = element("article", rows.length > 1 ? "" : "single", heading, picture, phrases);
    this.listen();
  }

  itemFor(row, previous) {
    const item = element("li", previous?.object === row.object ? "same" : "", ...lineOf(row));
    item.dataset.id = row.id;
    item.tabIndex = -1;
    item.addEventListener("pointermove", (event) => point({ card: this, row }, event));
    item.addEventListener("focus", () => {
      if (chosen?.row === row && chosen.card === this) return;
      choose({ card: this, row });
      if (item.matches(":focus-visible")) reveal(this); // a click must end where it began
    });
    item.addEventListener("click", () => {
      choose({ card: this, row });
      reveal(this);
    });
    return item;
  }

  listen() {
    const canvas = this.picture.element;
    canvas.addEventListener("pointermove", (event) => {
      const [id] = this.isAtLastClick(event) ? [] : this.picture.at(event.clientX, event.clientY, REACH.mouse);
      point(id === undefined ? null : this.spotOf(id), event);
    });
    canvas.addEventListener("pointerdown", ({ pointerType }) => (this.reach = REACH[pointerType] ?? REACH.finger));
    canvas.addEventListener("click", (event) => this.click(event));
    for (const part of [canvas, this.list]) part.addEventListener("pointerleave", () => point(null));
    this.picture.photo?.addEventListener("load", () => this.enlarge());
  }

  enlarge() {
    this.loupe.hidden = !this.picture.enlarge(this.loupe);
  }

  isAtLastClick({ pageX, pageY }) {
    const last = this.lastClick;
    return Boolean(last) && Math.hypot(pageX - last.x, pageY - last.y) < SAME_PLACE;
  }

  click(event) {
    const isAgain = this.isAtLastClick(event);
    const ids = isAgain ? this.lastClick.ids : this.picture.at(event.clientX, event.clientY, this.reach);
    if (ids.length) this.chooseAmong({ x: event.pageX, y: event.pageY, ids }, isAgain ? this.lastClick.place + 1 : 0);
  }

  // All that lie under a click are offered by name, since some can't be told apart by pointing.
  chooseAmong(click, place) {
    const id = click.ids[place % click.ids.length];
    const offers = click.ids.map((each, other) => {
      const offer = button(() => this.chooseAmong(click, other), `${this.picture.marks.get(each).name} ${each}`);
      offer.dataset.id = each;
      return Object.assign(offer, { ariaPressed: each === id, tabIndex: -1 });
    });
    choose(this.spotOf(id));
    this.lastClick = { ...click, place };
    this.stack.replaceChildren(...(offers.length > 1 ? [element("small", "", `${offers.length} here:`), ...offers] : []));
    this.show(this.spot);
  }

  // What is listed comes first, and an object's own sentence before that of a set that it is in.
  spotOf(object) {
    const holding = [...this.rows, ...this.scene.rows].filter((row) => row.targets.includes(object));
    const listed = holding.filter((row) => this.rows.includes(row));
    const own = (rows) => rows.find((row) => row.targets.length === 1);
    return { card: this, object, row: own(listed) ?? listed[0] ?? own(holding) ?? holding[0] };
  }

  // Gives the chosen row, if any, a line and the focus, and forgets what went with the last choice.
  hold(row) {
    this.lastClick = null;
    this.stack.replaceChildren();
    if (this.guest && this.guest !== row) {
      this.items.get(this.guest).remove();
      this.items.delete(this.guest);
      this.guest = null;
    }
    if (row && !this.items.has(row)) {
      this.items.set((this.guest = row), this.itemFor(row));
      this.items.get(row).classList.add("guest");
      this.list.append(this.items.get(row));
    }
    for (const [other, item] of this.items) item.classList.toggle("chosen", other === row);
    this.items.get(row)?.focus({ preventScroll: true });
  }

  show(spot) {
    this.spot = spot;
    const { row, object } = spot ?? {};
    const lit = row ?? (spot ? { ...UNLIT, targets: [object] } : UNLIT);
    if (lit !== this.picture.lit) {
      this.picture.light(lit);
      this.enlarge();
    }
    for (const [other, item] of this.items) item.classList.toggle("lit", other === row);
    const item = this.items.get(row);
    if (item) this.scrollTo(item);
    const note = (words) => element("p", "note", words);
    if (!row) {
      this.facts.replaceChildren(spot ? note(`${this.picture.marks.get(object).label} (${object}) has no record.`) : "");
    } else if (this.rows.includes(row)) {
      this.facts.replaceChildren(...factsOf(row));
    } else {
      const why = chosenOrder() === "scene" ? "Hidden by the filters" : "Another object of this scene";
      this.facts.replaceChildren(item ? "" : element("p", "line", ...lineOf(row)), note(why), ...factsOf(row));
    }
  }

  // Only the list moves, and never under a pointer that is on it.
  scrollTo(item) {
    if (pointed && pointed.object === undefined) return;
    const { scrollTop, clientHeight } = this.list;
    const margin = clamp((clientHeight - item.offsetHeight) / 2, 0, 56);
    const [least, most] = [item.offsetTop + item.offsetHeight + margin - clientHeight, item.offsetTop - margin];
    this.list.scrollTop = Math.min(Math.max(scrollTop, least), most);
  }

  // After a decision. A line that is as it was stays, since a finger may be on it.
  refresh() {
    for (const [row, item] of this.items) {
      const line = element("li", "", ...lineOf(row));
      if (line.innerHTML !== item.innerHTML) item.replaceChildren(...line.children);
    }
    if (this.spot) this.show(this.spot);
  }
}
