// A room from above. Its marks are pins that never meet, over footprints that may. Where the labels
// don't all fit, it can be enlarged, and then scrolls in its frame.

const PIXELS_A_LABEL = 13000;
const WIDEST_PLAN = 4000;

function shape(tag, className, points) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  made.setAttribute("class", className);
  if (points) made.setAttribute("points", points.join(" "));
  return made;
}

function footprintElement({ id, style, corners, front, pin, foot }, color) {
  const made = shape("g", `footprint ${style}`);
  const outline = shape("polygon", "outline", corners);
  made.append(outline, shape("polygon", "front", front), shape("polyline", "tether", [pin, foot]));
  made.dataset.id = outline.dataset.id = id;
  if (color) made.style.setProperty("--fill", color);
  return made;
}

function captionElement([text, [x, y]]) {
  const made = element("bdi", "caption", text);
  Object.assign(made.style, { left: `${100 * x}%`, top: `max(2px, ${100 * y}% - 12px)` });
  return made;
}

class Plan extends Picture {
  constructor(scene) {
    super(scene);
    const { footprints, viewer, captions, ruler } = scene.plan;
    this.footprints = new Map(footprints.map((each) => [each.id, footprintElement(each, this.marks.get(each.id).color)]));
    this.raised = shape("g", "raised");
    this.sheet = shape("svg", "");
    for (const [key, value] of [["viewBox", "0 0 1 1"], ["preserveAspectRatio", "none"], ["aria-hidden", "true"]]) {
      this.sheet.setAttribute(key, value);
    }
    this.viewer = shape("polygon", "viewer", viewer);
    this.sheet.append(...this.footprints.values(), this.raised, this.viewer, shape("polyline", "ruler", ruler));
    this.captions = captions.map(captionElement);
    this.element.prepend(this.sheet, ...this.captions);
    this.element.classList.add("plan");

    this.zoom = Object.assign(button(() => this.toggleZoom(), "Enlarge"), { className: "zoom", hidden: true });
    this.window = element("div", "window", this.element);
    this.frame = element("div", "canvas frame", this.window, this.zoom);
    this.frame.style.setProperty("--aspect", scene.aspect);
    const needed = Math.sqrt(this.marks.size * PIXELS_A_LABEL * scene.aspect);
    this.frame.style.setProperty("--needed", `${Math.min(needed, WIDEST_PLAN)}px`);
  }

  toggleZoom() {
    this.isEnlarged = this.frame.classList.toggle("enlarged");
    this.zoom.textContent = this.isEnlarged ? "Fit" : "Enlarge";
    this.follow();
  }

  discs() {
    const { left, top } = this.element.getBoundingClientRect();
    const others = [...this.captions, this.viewer].map((each) => each.getBoundingClientRect());
    return [...super.discs(), ...others.map((box) => [box.left - left, box.top - top, box.right - left, box.bottom - top])];
  }

  // In a small frame, labels far from their pins would only hide the room.
  room(mark, texts, rings, taken) {
    const isCrowded = this.size[0] * this.size[1] < (this.marks.size * PIXELS_A_LABEL) / 3;
    const isStanding = texts.length > 1 && texts[0] === mark.label;
    return super.room(mark, texts, isStanding ? (isCrowded ? 0 : 12) : rings, taken);
  }

  resize(rectangle) {
    super.resize(rectangle);
    this.zoom.hidden = !this.isEnlarged && this.standing.size === this.marks.size;
  }

  // SVG has no z-index, so what is lit is drawn again on top, with the target last.
  light(lit) {
    super.light(lit);
    const copies = ["rival", "landmark", "target"].flatMap((role) =>
      lit[`${role}s`]
        .filter((id) => this.footprints.has(id))
        .map((id) => {
          const copy = this.footprints.get(id).cloneNode(true);
          copy.classList.add(role);
          return copy;
        }),
    );
    this.raised.replaceChildren(...copies);
    if (!this.window.matches(":hover")) this.follow();
  }

  // Brings the target into the frame.
  follow() {
    const mark = this.marks.get(this.lit.targets[0]);
    if (!mark || !this.isEnlarged) return;
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = this.window;
    const [x, y] = centreOf(mark.box);
    this.window.scrollTo(x * scrollWidth - clientWidth / 2, y * scrollHeight - clientHeight / 2);
  }

  // A label or a pin stands for its own object, whatever lies under it.
  at(x, y, reach) {
    const top = document.elementFromPoint(x, y);
    const own = top?.matches(".label, .mark") && this.element.contains(top) ? [top.dataset.id] : [];
    return [...new Set([...own, ...super.at(x, y, reach)])];
  }
}
