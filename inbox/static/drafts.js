// What is typed on a shipment's page outlives a claim, a refusal, a reload or an ended login.
// It is kept in this tab only, until its form has gone through or its writer logs out.
//
// A form names itself in `data-draft`. Forms whose names start with the same word are alternatives,
// so when one goes through, the drafts of all are dropped.

const SENT = "sent";
const leftOver = document.getElementById("left-over");
const page = JSON.stringify([document.body.dataset.user, leftOver?.dataset.shipment]);

const read = (key) => JSON.parse(sessionStorage.getItem(key)) ?? {};
const write = (key, value) => sessionStorage.setItem(key, JSON.stringify(value));
const family = (name) => name.split(" ")[0];

function drop(from, isUnwanted) {
  write(from, Object.fromEntries(Object.entries(read(from)).filter(([name]) => !isUnwanted(name))));
}

function dropWhatWentThrough() {
  const sent = read(SENT);
  sessionStorage.removeItem(SENT);
  if (sent.page && document.querySelector(".toast")) drop(sent.page, (name) => family(name) === family(sent.name));
}

function keep({ target }) {
  const name = target.form?.dataset.draft;
  if (!name || !target.name) return;
  const drafts = read(page);
  const value = target.type === "checkbox" && !target.checked ? "" : target.value;
  const isTyped = target.matches("textarea, input:not([type])");
  drafts[name] = { ...drafts[name], [target.name]: { value, isTyped } };
  write(page, drafts);
}

function restore(form, fields) {
  for (const [name, { value }] of Object.entries(fields)) {
    const field = form.elements[name];
    if (!field) continue;
    if (field.type === "checkbox") field.checked = value === field.value;
    else field.value = value;
    if (value) reveal(field);
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

function reveal(element) {
  const panel = element.parentElement.closest("details");
  if (!panel) return;
  panel.open = true;
  reveal(panel);
}

// The case has moved on and the form is gone, so its words are shown once more, to be copied.
function showLeftOver(fields) {
  const shown = [...document.querySelectorAll("[data-kept]")].map((each) => each.dataset.kept);
  for (const { value, isTyped } of Object.values(fields)) {
    if (!isTyped || !value.trim() || shown.includes(value.trim())) continue;
    const line = Object.assign(document.createElement("p"), { className: "words" });
    line.textContent = `You had written: ${value}`;
    leftOver.append(line);
    leftOver.hidden = false;
  }
}

function restoreAll() {
  const forms = [...document.querySelectorAll("[data-draft]")];
  for (const [name, fields] of Object.entries(read(page))) {
    const form = forms.find((each) => each.dataset.draft === name);
    if (form) {
      restore(form, fields);
    } else {
      showLeftOver(fields);
      drop(page, (each) => each === name);
    }
  }
}

dropWhatWentThrough();
// After htmx has started, so that the previews follow what is restored.
if (leftOver) addEventListener("DOMContentLoaded", restoreAll);
document.addEventListener("input", keep);
document.addEventListener("submit", ({ target }) => {
  if (target.getAttribute("action") === "/logout") sessionStorage.clear();
  else if (target.dataset.draft) write(SENT, { page, name: target.dataset.draft });
});
