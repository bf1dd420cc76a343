// Keyboard shortcuts. An element names its own key in `data-key`; "g d" is one key after another.

const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio])";
const all = (selector) => [...document.querySelectorAll(selector)];
const TYPING_PAUSE_MS = 1000;
let previousKey = "";
let previousAt = -Infinity;
let isTypingWords = false;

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
  // Never a ruling's button, which a stray space would press.
  const wanted = panel.matches(".menu") ? "button" : "[required], :scope > textarea, :scope > form > .fields input";
  (panel.querySelector(wanted) ?? element).focus();
}

function leave(event) {
  // The browser would empty a search field and leave its results in force.
  if (event.target.matches("[type=search]")) event.preventDefault();
  event.target.blur();
  closeMenus();
}

function closeMenus(but) {
  for (const menu of all(".menu[open]")) menu.open = menu === but;
}

// Whatever has the focus is what gets confirmed. Only with nothing in focus is it the open ruling.
function confirm(target) {
  if (target.matches("button")) return target.click();
  const scope = target === document.body ? document : target.closest(".option");
  const shown = [...(scope?.querySelectorAll("[data-confirmed-by-key]") ?? [])].filter((form) => form.checkVisibility());
  const form = target.closest("form") ?? (shown.length === 1 ? shown[0] : null);
  form?.querySelector("button")?.click();
}

// Words typed with no field in focus are not shortcuts: from the first key that is none, all are ignored until a pause.
function isStrayTyping({ key, timeStamp }, isShortcut) {
  const followsAKey = timeStamp - previousAt < TYPING_PAUSE_MS;
  if (!followsAKey) isTypingWords = false;
  if (key.length > 1) return isTypingWords && key === "Enter";
  if (key === " " && !followsAKey) return false;
  previousAt = timeStamp;
  isTypingWords ||= !isShortcut;
  return isTypingWords;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey;
  if (event.isComposing) return;
  if (key === "Escape") return leave(event);
  if (key === "Enter" && modified) {
    event.preventDefault();
    return event.repeat || confirm(target);
  }
  if (modified || event.altKey || target.matches(FIELDS)) return;
  const element = owner(previousKey === "g" ? `g ${key}` : key);
  previousKey = key;
  if (isStrayTyping(event, Boolean(element) || key in ownKeys || key === "g")) return event.preventDefault();
  if (element) {
    event.preventDefault();
    press(element);
  } else {
    ownKeys[key]?.();
  }
});

document.addEventListener("click", ({ target }) => closeMenus(target.closest(".menu")));
