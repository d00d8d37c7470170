// Keeps the overview's figures up to date, and leaves them be while someone is working in them.

const SECONDS_WHILE_RATING = 3;
const SECONDS = 15;

const figuresOf = (page) => page.getElementById("figures");
let shownHtml = figuresOf(document).outerHTML;

function isInUse() {
  const isTyping = document.activeElement.matches("#figures :is(input, select)");
  return document.hidden || isTyping || !getSelection().isCollapsed;
}

function show(latest) {
  const shown = figuresOf(document);
  const keyOf = (each) => `${each.closest("section").id} ${each.firstElementChild.firstChild.textContent}`;
  const wasOpen = new Map([...shown.querySelectorAll("details")].map((each) => [keyOf(each), each.open]));
  const focusable = (figures) => [...figures.querySelectorAll("a, summary, button")];
  const focused = focusable(shown).indexOf(document.activeElement);
  shownHtml = latest.outerHTML;
  for (const each of latest.querySelectorAll("details")) each.open = wasOpen.get(keyOf(each)) ?? each.open;
  shown.replaceWith(latest);
  focusable(latest)[focused]?.focus({ preventScroll: true });
}

async function refresh() {
  try {
    if (isInUse()) return;
    const response = await fetch(new URL(location.pathname + location.search, location.origin));
    const latest = figuresOf(new DOMParser().parseFromString(await response.text(), "text/html"));
    if (latest && latest.outerHTML !== shownHtml && !isInUse()) show(latest);
  } catch {
    // The service is away. The figures stay, and it is asked again.
  } finally {
    plan();
  }
}

function plan() {
  const isRating = figuresOf(document).hasAttribute("data-waiting");
  setTimeout(refresh, 1000 * (isRating ? SECONDS_WHILE_RATING : SECONDS));
}

plan();
