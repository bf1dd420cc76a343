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

// From a change of filter until its rows have loaded, the list is not what the filters say, and cannot be acted on.
let isBehindFilters = false;

function noteFilters(behind) {
  isBehindFilters = behind;
  document.getElementById("rows").classList.toggle("behind", behind);
  if (!behind) document.getElementById("unfiltered").hidden = true;
}

document.getElementById("filters")?.addEventListener("input", () => noteFilters(true));

document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id !== "poll" || !isBehindFilters) return;
  event.preventDefault();
  htmx.trigger("#filters", "again");
});

document.addEventListener("htmx:afterRequest", ({ target, detail }) => {
  if (target.id !== "filters") return;
  const wanted = String(new URLSearchParams(new FormData(target)));
  const asked = String(new URLSearchParams(detail.requestConfig.formData));
  if (asked !== wanted) return;
  if (detail.successful) noteFilters(false);
  else document.getElementById("unfiltered").hidden = false;
});

document.getElementById("rows")?.addEventListener("submit", (event) => isBehindFilters && event.preventDefault());
