// A scene's picture or layout: its marks, which of them are lit and labelled, and which lie at a point.

const UNLIT = { targets: [], landmarks: [], rivals: [] };
const areaOf = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);

function markElement(mark) {
  const [x1, y1, x2, y2] = mark.box.map((fraction) => 100 * fraction);
  const made = element("div", "mark");
  made.classList.toggle("dot", mark.dot);
  made.classList.toggle("crowd", mark.crowd);
  made.classList.toggle("unlabelled", mark.unlabelled);
  Object.assign(made.style, { left: `${x1}%`, top: `${y1}%`, width: `${x2 - x1}%`, height: `${y2 - y1}%` });
  if (mark.color) made.style.setProperty("--fill", mark.color);
  Object.assign(made, { role: "img", ariaLabel: `${mark.label} (${mark.id})` });
  made.dataset.id = mark.id;
  return made;
}

class Picture {
  constructor(scene) {
    // Small marks go on top, where they can be seen.
    const bySize = [...scene.marks].sort((a, b) => areaOf(b) - areaOf(a));
    this.marks = new Map(bySize.map((mark) => [mark.id, { ...mark, element: markElement(mark) }]));
    this.photo = scene.picture && Object.assign(new Image(), { src: scene.picture, alt: `The picture of scene ${scene.id}` });
    this.labels = element("div", "labels");
    const marks = [...this.marks.values()].map((mark) => mark.element);
    this.element = element("div", this.photo ? "canvas" : "canvas drawn", this.photo, ...marks, this.labels);
    this.element.style.setProperty("--aspect", scene.aspect);
    this.lit = UNLIT;
    this.size = [0, 0];
    this.standing = new Map();
    new ResizeObserver(([{ contentRect }]) => this.resize(contentRect)).observe(this.element);
  }

  pixels(mark) {
    return mark.box.map((fraction, at) => fraction * this.size[at % 2]);
  }

  // What a label must leave in sight. A box is mostly empty, but a disc is all that there is of its object.
  discs() {
    return [...this.marks.values()].filter((mark) => mark.dot && !this.photo).map((mark) => this.pixels(mark));
  }

  room(mark, texts, rings, taken) {
    return findRoom(texts, { box: this.pixels(mark), isDot: mark.dot, rings }, taken, this.size);
  }

  // In a layout only its label says what a mark is, so each has one that stays, as far as there is room.
  resize({ width, height }) {
    this.size = [width, height];
    this.standing = new Map();
    const taken = this.discs();
    for (const mark of this.photo || !width ? [] : this.marks.values()) {
      const found = this.room(mark, [mark.label, mark.name], mark.dot ? 5 : 1, taken);
      if (!found) continue;
      this.standing.set(mark.id, found);
      taken.push(found.place);
    }
    this.light(this.lit);
  }

  // `lit` has ids by role, as a row does.
  light(lit) {
    this.lit = lit;
    const roles = new Map();
    for (const role of ["target", "landmark", "rival"]) {
      for (const id of lit[`${role}s`]) if (this.marks.has(id) && !roles.has(id)) roles.set(id, role);
    }
    this.element.classList.toggle("lit", lit !== UNLIT);
    for (const [id, mark] of this.marks) {
      for (const role of ["target", "landmark", "rival"]) mark.element.classList.toggle(role, roles.get(id) === role);
    }
    this.labels.replaceChildren(...(this.size[0] ? this.labelled(roles) : []));
  }

  labelled(roles) {
    const made = [];
    const places = [];
    const put = (id, found, role) => {
      places.push(found.place);
      made.push(...labelElements(found, this.pixels(this.marks.get(id)), id, role));
    };
    const lit = [...roles].map(([id, role]) => ({ mark: this.marks.get(id), role }));
    const small = lit.filter(({ mark, role }) => role !== "rival" && areaOf(mark) < 0.02);
    const inSight = [...this.discs(), ...small.map(({ mark }) => this.pixels(mark))];
    for (const { mark, role } of lit) {
      // A reason names rivals by id. Beside a sentence, ids would only hide the picture.
      const byId = role === "rival" && !this.lit.text;
      if (role === "rival" && !byId && this.photo && !mark.unlabelled) continue;
      const texts = byId ? [...(this.photo ? [] : [`${mark.id}: ${mark.label}`]), mark.id] : [mark.label];
      const standing = this.standing.get(mark.id);
      const stays = standing?.text === texts[0] && !places.some((place) => meet(place, standing.place));
      const found = stays
        ? standing
        : (this.room(mark, texts, 10, [...places, ...inSight]) ?? this.room(mark, texts.slice(-1), 30, places));
      if (found) put(mark.id, found, role);
    }
    const ofLit = [...places];
    for (const [id, found] of this.standing) {
      if (!roles.has(id) && !ofLit.some((place) => meet(place, found.place))) put(id, found, "");
    }
    return made;
  }

  // The ids of the marks at a point of the window or, if none is, within `reach` of it. The likeliest is first:
  // a small mark goes before a large one, except near the large one's centre, so each has a spot of its own.
  at(x, y, reach) {
    const under = ([across, down]) =>
      document.elementsFromPoint(x + across, y + down).filter((each) => this.element.contains(each) && each.dataset.id);
    let found = under([0, 0]);
    for (const far of [reach / 2, reach]) {
      if (!found.length) found = [-far, 0, far].flatMap((across) => [-far, 0, far].flatMap((down) => under([across, down])));
    }
    const { left, top } = this.element.getBoundingClientRect();
    const remoteness = (id) => {
      const [across, down] = centreOf(this.pixels(this.marks.get(id)));
      return Math.hypot(x - left - across, y - top - down) * areaOf(this.marks.get(id)) ** 0.25;
    };
    return [...new Set(found.map((each) => each.dataset.id))].sort((a, b) => remoteness(a) - remoteness(b));
  }

  // Draws the surroundings of the targets, enlarged, if they are small, and says whether they are.
  enlarge(canvas) {
    if (!this.photo?.naturalWidth) return false;
    const size = [this.photo.naturalWidth, this.photo.naturalHeight];
    const marks = this.lit.targets.map((id) => this.marks.get(id)).filter(Boolean);
    const boxes = marks.map((mark) => mark.box.map((fraction, at) => fraction * size[at % 2]));
    const all = [Math.min, Math.min, Math.max, Math.max].map((outmost, at) => outmost(...boxes.map((box) => box[at])));
    const side = 1.5 * Math.max(all[2] - all[0], all[3] - all[1], 32);
    if (!boxes.length || side > Math.min(...size) / 3) return false;
    const [left, top] = centreOf(all).map((value, axis) => clamp(value - side / 2, 0, size[axis] - side));
    const [pen, scale] = [canvas.getContext("2d"), canvas.width / side];
    pen.drawImage(this.photo, left, top, side, side, 0, 0, canvas.width, canvas.width);
    Object.assign(pen, { strokeStyle: "#00c98d", lineWidth: 4 });
    for (const [x1, y1, x2, y2] of boxes) {
      pen.strokeRect((x1 - left) * scale, (y1 - top) * scale, (x2 - x1) * scale, (y2 - y1) * scale);
    }
    return true;
  }
}
