// The run's error rate, from the part of the random sample that has been judged.

const Z = 1.959964; // for 95%

// Wilson's score interval, which stays sound for few sentences and for no errors.
function interval(errors, count) {
  const centre = (errors + Z ** 2 / 2) / (count + Z ** 2);
  const half = (Z / (count + Z ** 2)) * Math.sqrt((errors * (count - errors)) / count + Z ** 2 / 4);
  return [Math.max(0, centre - half), Math.min(1, centre + half)];
}

// A sentence that was passed over for a variant has been called neither right nor wrong.
const isJudged = (row) => ["accept", "reject", "edit"].includes(decisionOn(row)?.verdict);

// Only the sample's unbroken beginning counts. What is judged out of turn was picked, perhaps for being wrong.
function estimate() {
  const firstOpen = sampleRows.findIndex((row) => !isJudged(row));
  const judged = firstOpen < 0 ? sampleRows : sampleRows.slice(0, firstOpen);
  if (!judged.length) return null;
  const errorsIn = (rows) => rows.filter((row) => decisionOn(row).verdict !== "accept");
  const rate = (rows) => {
    const [count, errors] = [rows.length, errorsIn(rows).length];
    const bounds = judged.length === run.sentences ? [errors / count, errors / count] : interval(errors, count);
    return { judged: count, errors, interval: bounds.map((share) => Number(share.toFixed(6))) };
  };
  const familiesOf = (row) => (row.families.length ? row.families : ["noun alone"]);
  const families = [...new Set(judged.flatMap(familiesOf))]
    .map((family) => ({ family, ...rate(judged.filter((row) => familiesOf(row).includes(family))) }))
    .sort((a, b) => b.judged - a.judged);
  const causes = errorsIn(judged).map((row) => decisionOn(row).reason || VERDICTS[decisionOn(row).verdict]);
  const reasons = [...new Set(causes)]
    .map((reason) => ({ reason, errors: causes.filter((cause) => cause === reason).length }))
    .sort((a, b) => b.errors - a.errors);
  return { sentences: run.sentences, ...rate(judged), families, reasons };
}

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const rangeOf = ({ interval: [low, high] }) => (low === high ? "exactly" : `${percent(low)} to ${percent(high)}`);
const rateOf = (found) => `${percent(found.errors / found.judged)} errors (${rangeOf(found)})`;

function estimateRow(name, found) {
  const [low, high] = found.interval;
  const [range, mark] = [element("i", ""), element("b", "")];
  Object.assign(range.style, { left: percent(low), width: percent(high - low) });
  mark.style.left = percent(found.errors / found.judged);
  const cells = [`${found.errors} of ${found.judged}`, percent(found.errors / found.judged), rangeOf(found)];
  const drawn = element("span", "range", range, mark);
  return element("tr", "", element("th", "", name), ...[...cells, drawn].map((cell) => element("td", "", cell)));
}

function showEstimate() {
  const found = estimate();
  const waiting = sampleRows.filter(isJudged).length - (found?.judged ?? 0);
  const rows = found ? [["all", found], ...found.families.map((each) => [each.family, each])] : [];
  byId("rates").hidden = !found;
  byId("rates").tBodies[0].replaceChildren(...rows.map((row) => estimateRow(...row)));
  byId("rate").textContent = found
    ? `${rateOf(found)} in the run's ${plural(run.sentences, "sentence")}`
    : `Judge these ${plural(sampleRows.length, "sentence")} in turn, for the error rate of all ${grouped(run.sentences)}`;
  byId("causes").textContent = [
    ...(found?.reasons ?? []).map(({ reason, errors }) => `${reason}: ${errors}`),
    ...(waiting ? [`${grouped(waiting)} judged out of turn will count once those before them are judged`] : []),
  ].join(" · ");
}
