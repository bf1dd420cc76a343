// Keyboard shortcuts. An element names its own key in `data-key`; "g d" is one key after another.

const FIELDS = "textarea, select, input:not([type=checkbox])";
const all = (selector) => [...document.querySelectorAll(selector)];
let previousKey = "";

const ownKeys = {
  "?": () => document.getElementById("shortcuts")?.togglePopover(),
  j: () => moveBy(1),
  k: () => moveBy(-1),
  x: () => currentRow()?.querySelector("[name=chosen]")?.click(),
};

function currentRow() {
  return document.activeElement.closest("[data-row]");
}

function moveBy(step) {
  const rows = all("[data-row]");
  rows[Math.max(0, rows.indexOf(currentRow()) + step)]?.querySelector(".open").focus();
}

function owner(key) {
  return all("[data-key]").find((element) => element.dataset.key === key && element.checkVisibility());
}

function press(element) {
  if (element.matches(FIELDS)) return element.focus();
  if (!element.matches("summary")) return element.click();
  const panel = element.parentElement;
  panel.open = true;
  const wanted = panel.matches(".option") ? "[required], button" : "textarea, button";
  (panel.querySelector(wanted) ?? element).focus();
}

function leave(target) {
  target.blur();
  closeMenus();
}

function closeMenus(but) {
  for (const menu of all(".menu[open]")) menu.open = menu === but;
}

function confirmForm(target) {
  const form = target.matches(FIELDS) ? target.form : document.querySelector(".option[open] form");
  form?.querySelector("button")?.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey;
  if (event.isComposing) return;
  if (key === "Escape") return leave(target);
  if (key === "Enter" && modified) {
    event.preventDefault();
    return confirmForm(target);
  }
  if (modified || event.altKey || target.matches(FIELDS)) return;
  const element = owner(previousKey === "g" ? `g ${key}` : key);
  previousKey = key;
  if (element) {
    event.preventDefault();
    press(element);
  } else {
    ownKeys[key]?.();
  }
});

document.addEventListener("click", ({ target }) => closeMenus(target.closest(".menu")));
