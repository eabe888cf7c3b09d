// Where labels go on a picture, so that none covers another. A rectangle is [x1, y1, x2, y2], in pixels.

const LONGEST_LABEL = 240;
const SMALL_PICTURE = 480; // under this width, smaller letters let more labels be whole
const ruler = document.createElement("canvas").getContext("2d");

const meet = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];
const centreOf = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2];

// Top left corners for a label: against its object, and then in rings further and further out.
function* cornersNear([x1, y1, x2, y2], width, height, isDot, rings) {
  const [x, y] = centreOf([x1, y1, x2, y2]);
  const [above, left] = [y1 - height, x2 - width];
  if (isDot) yield* [[x - width / 2, y2], [x - width / 2, above]];
  else yield* [[x1, above], [left, above], [x1, y2], [left, y2]];
  yield* [[x2, y - height / 2], [x1 - width, y - height / 2]];
  if (width <= x2 - x1 && !isDot) yield* [[x1, y1], [x1, y2 - height]];
  for (let ring = 1; ring <= rings; ring++) {
    for (let turn = 0; turn < 16; turn++) {
      const [across, down, gap] = [Math.sin((turn * Math.PI) / 8), Math.cos((turn * Math.PI) / 8), 12 * ring];
      yield [
        x + across * ((x2 - x1 + width) / 2 + gap) - width / 2,
        y + down * ((y2 - y1 + height) / 2 + gap) - height / 2,
      ];
    }
  }
}

// The first of `texts` that has room within so many `rings` of its object, as { text, place, font }.
function findRoom(texts, { box, isDot, rings }, taken, [right, bottom]) {
  const [letters, height] = right < SMALL_PICTURE ? [10, 13] : [12, 16];
  const font = `${letters}px/${height}px system-ui, sans-serif`;
  ruler.font = font;
  for (const text of texts) {
    const width = Math.min(Math.ceil(ruler.measureText(text).width) + height / 2, LONGEST_LABEL, right);
    for (const corner of cornersNear(box, width, height, isDot, rings)) {
      const [x, y] = [clamp(corner[0], 0, right - width), clamp(corner[1], 0, bottom - height)];
      const place = [x, y, x + width, y + height];
      const inner = [x + 0.01, y + 0.01, place[2] - 0.01, place[3] - 0.01]; // it may touch
      if (!taken.some((other) => meet(inner, other))) return { text, place, font };
    }
  }
  return null;
}

// The label and, if it stands apart from its object, a line between them.
function labelElements({ text, place, font }, box, id, role) {
  const label = element("bdi", `label ${role}`, text);
  Object.assign(label.style, { font, left: `${place[0]}px`, top: `${place[1]}px`, width: `${place[2] - place[0]}px` });
  label.dataset.id = id;
  const nearestIn = (rectangle, [x, y]) => [clamp(x, rectangle[0], rectangle[2]), clamp(y, rectangle[1], rectangle[3])];
  const from = nearestIn(place, centreOf(box));
  const [across, down] = nearestIn(box, from).map((value, axis) => value - from[axis]);
  if (Math.hypot(across, down) < 2) return [label];
  const leader = element("i", `leader ${role}`);
  const [width, rotate] = [`${Math.hypot(across, down)}px`, `${Math.atan2(down, across)}rad`];
  Object.assign(leader.style, { left: `${from[0]}px`, top: `${from[1]}px`, width, rotate });
  return [leader, label];
}
