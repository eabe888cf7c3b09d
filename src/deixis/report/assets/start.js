// Joins the controls to what they do, and shows what the address asks for.

function showAddress() {
  const { page, row } = readAddress();
  relist(page - 1);
  if (row && listed.some((rows) => rows.includes(row))) goTo(row);
}

function showStored() {
  recallDecisions();
  showDecisions();
}

const on = (id, type, listener) => byId(id).addEventListener(type, listener);

addControls();
on("filters", "input", () => relist());
on("orders", "input", listAnew);
for (const id of ["filters", "orders"]) on(id, "submit", (event) => event.preventDefault());
for (const pager of document.querySelectorAll(".pager")) {
  pager.firstElementChild.addEventListener("click", () => turn(-1));
  pager.lastElementChild.addEventListener("click", () => turn(1));
}
for (const id of Object.keys(ACTIONS)) on(id, "click", () => act(id));
on("undo", "click", DECISIONS.u);
on("save", "click", save);
on("cancel", "click", clearAll);
on("typing", "submit", (event) => {
  event.preventDefault();
  if (hasWords(typed())) question.onTyped(typed());
});
on("open", "click", () => byId("file").click());
on("file", "change", async () => {
  const [file] = byId("file").files;
  say(`${file.name}: ${openDecisions(await file.text())}`);
  byId("file").value = "";
  showDecisions();
});
document.addEventListener("keydown", onKey);
for (const type of ["pointermove", "pointerdown"]) {
  document.addEventListener(type, (event) => (pointer = [event.clientX, event.clientY]));
}
window.addEventListener("scroll", noteScrolling);
window.addEventListener("resize", keepInView);
window.addEventListener("hashchange", showAddress);
window.addEventListener("storage", showStored); // from another tab
window.addEventListener("pageshow", (event) => event.persisted && showStored());
window.addEventListener("beforeunload", (event) => isUnsaved && !isKept && event.preventDefault());

byId("summary").open = window.innerWidth > 700;
if (new URLSearchParams(location.hash.slice(1)).has("record")) history.scrollRestoration = "manual";
recallDecisions();
showEstimate();
showAddress();
