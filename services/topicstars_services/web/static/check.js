import { correctionIn, focusRow, keyOf, useKeys } from "./editor.js";
import { request, submit } from "./request.js";

const MOST_SKIPPED = 100;
// Measuring runs every version, so it waits for a pause in the work.
const PAUSE_MS = 2000;

const [form, offer, tally, results, upload] = ["check", "offer", "tally", "results", "upload"].map((id) => document.getElementById(id));
const skipped = [];
const done = [];
let upcoming, measuring;

const shownId = () => form.elements.review && JSON.parse(form.elements.review.value).review_id;

function fetchNext(...passed) {
  const ids = [...skipped, ...passed].slice(-MOST_SKIPPED);
  return request(`/check/next?${new URLSearchParams(ids.map((id) => ["skip", id]))}`);
}

/** Shows a review, and fetches the one after it while the person reads. */
function show(...nodes) {
  offer.replaceChildren(...nodes);
  const { confirm, skip, undo } = form.elements;
  confirm.disabled = skip.disabled = !shownId();
  undo.disabled = !done.length;
  tally.textContent = done.length ? `${done.length} checked` : "";
  upcoming = shownId() && fetchNext(shownId()).catch(() => null);
  if (form.getBoundingClientRect().top < 0) form.scrollIntoView();
  focusRow(form);
}

async function advance() {
  show(document.createRange().createContextualFragment((await upcoming) || (await fetchNext())));
}

function measure(delay = PAUSE_MS) {
  clearTimeout(measuring);
  measuring = setTimeout(() => {
    request("/check/results").then((html) => (results.innerHTML = html), (error) => (results.textContent = error.message));
  }, delay);
}

const actions = {
  async confirm() {
    const correction = correctionIn(form, { confirm: true });
    await request("/api/corrections", "POST", { ...correction, offered: true });
    if (done.at(-1)?.id !== correction.review_id) done.push({ id: correction.review_id, nodes: [...offer.childNodes] });
    measure();
    await advance();
  },
  async skip() {
    skipped.push(shownId());
    await advance();
  },
  async undo() {
    await request(`/api/corrections?${new URLSearchParams({ review_id: done.at(-1).id })}`, "DELETE");
    measure();
    show(...done.pop().nodes);
  },
};

if (form) {
  useKeys(form);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const [name, action] of Object.entries(actions)) {
    form.elements[name].addEventListener("click", () => submit(form, action));
  }
  document.addEventListener("keydown", (event) => {
    const key = keyOf(event);
    const name = { enter: "confirm", s: "skip", u: "undo" }[key];
    const hasOwnUse = key === "enter" && event.target.closest("a, button, summary, #upload");
    if (!name || hasOwnUse) return;
    event.preventDefault();
    // A key that is held down must not confirm reviews unread.
    if (!event.repeat) form.elements[name].click();
  });
  submit(form, advance);
}

upload?.addEventListener("submit", (event) => {
  event.preventDefault();
  const output = upload.querySelector("output");
  output.textContent = "";
  submit(upload, async () => {
    const { sheet, all } = upload.elements;
    const answer = JSON.parse(await request(`/api/corrections/sheet?all_checked=${all.checked}`, "POST", sheet.files[0]));
    output.textContent = [answer.summary, ...answer.warnings].join("; ") + ".";
    measure(0);
    upcoming = null;
    await advance();
  });
});

if (results) measure(0);
