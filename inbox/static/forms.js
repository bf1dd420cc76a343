// What holds for every form: it is sent once, nothing in it is cut short, and its answer can be reloaded.

const SLOWEST_ANSWER_MS = 60_000;
let sentAt = -Infinity;

document.addEventListener("submit", (event) => {
  if (event.defaultPrevented || event.target.method !== "post") return;
  if (event.timeStamp - sentAt < SLOWEST_ANSWER_MS) return event.preventDefault();
  sentAt = event.timeStamp;
  event.submitter?.setAttribute("aria-busy", "true");
});

function allowSending() {
  sentAt = -Infinity;
  document.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
}
addEventListener("pageshow", allowSending);
window.navigation?.addEventListener("navigateerror", allowSending);

// `maxlength` would cut a pasted text without a word.
document.addEventListener("input", ({ target }) => {
  const limit = Number(target.dataset.limit);
  if (!limit) return;
  const length = [...target.value.trim()].length;
  const problem = `This takes ${limit.toLocaleString("en")} characters at most, and has ${length.toLocaleString("en")}.`;
  target.setCustomValidity(length > limit ? problem : "");
  if (length > limit && target === document.activeElement) target.reportValidity();
});

// A page that answers a form takes its ordinary address, so that Back and a reload do not send the form again.
const { address } = document.body.dataset;
if (address) history.replaceState(null, "", address + location.hash);

// Enter in a one-line field would confirm a ruling whose other fields are still to be filled in.
document.addEventListener("keydown", (event) => {
  const isPlainEnter = event.key === "Enter" && !event.ctrlKey && !event.metaKey;
  if (isPlainEnter && event.target.matches("[data-confirmed-by-key] input")) event.preventDefault();
});

// A message that nobody has edited follows its preview, so that an edit starts from the right day.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  const { message, drafted, shown } = target.closest("form")?.elements ?? {};
  if (!target.matches(".preview") || !drafted || message.value !== drafted.value) return;
  drafted.value = shown.dataset.text;
  message.value = drafted.value;
});
