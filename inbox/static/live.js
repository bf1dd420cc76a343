// Pages update themselves without disturbing whoever is working in them.

const boxes = () => [...document.querySelectorAll("[name=chosen][type=checkbox]")];
const ticked = () => boxes().filter((box) => box.checked);
const isQueue = (event) => event.detail.target.id === "rows";
let shown = "";
let kept = new Set();

function countTicks() {
  const all = document.getElementById("tick-all");
  if (!all) return;
  const count = ticked().length;
  all.checked = count === boxes().length;
  all.indeterminate = count > 0 && !all.checked;
  document.getElementById("ticked").value = `${count} ticked`;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") for (const box of boxes()) box.checked = target.checked;
  countTicks();
});
addEventListener("pageshow", countTicks);

document.addEventListener("htmx:beforeSwap", (event) => {
  if (!isQueue(event) || !event.detail.shouldSwap) return;
  event.detail.shouldSwap = event.detail.serverResponse !== shown;
  shown = event.detail.serverResponse;
  kept = new Set(ticked().map((box) => box.value));
});

// A box's value holds its revision, so a work order that has changed comes back unticked.
document.addEventListener("htmx:afterSwap", (event) => {
  if (!isQueue(event)) return;
  for (const box of boxes()) box.checked = kept.has(box.value);
  countTicks();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) document.getElementById("offline").hidden = true;
});
for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, () => (document.getElementById("offline").hidden = false));
}

// A second click would be answered "you have already closed this".
let submittedAt = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (event.timeStamp - submittedAt < 2000) event.preventDefault();
  submittedAt = event.timeStamp;
});
