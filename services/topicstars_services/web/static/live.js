// All HTML here comes from the server's templates, which escape users' text.

import { address, request, submit } from "./request.js";

const STATUS_SECONDS = 3;

const byId = (id) => document.getElementById(id);

async function show(place, answer) {
  try {
    place.innerHTML = await answer;
  } catch (error) {
    const problem = { className: "problem", textContent: error.message };
    place.replaceChildren(Object.assign(document.createElement("p"), problem));
  }
}

async function watch(place, path) {
  if (!document.hidden) await show(place, request(path));
  setTimeout(watch, STATUS_SECONDS * 1000, place, path);
}

function watchArrivals() {
  const [cards, pause] = [byId("cards"), byId("pause")];
  // New cards wait here, out of sight, for as long as the page is paused.
  const waiting = document.createElement("div");
  const source = new EventSource(address("/live/cards"));
  let arrived = 0;

  function takeDown(isGone) {
    for (const card of [...cards.children, ...waiting.children]) if (isGone(card.dataset.review)) card.remove();
  }

  function update() {
    if (!pause.checked) cards.prepend(...waiting.children);
    for (const list of [cards, waiting]) {
      while (list.children.length > cards.dataset.most) list.lastElementChild.remove();
    }
    if (source.readyState !== EventSource.OPEN) return;
    const count = `${arrived.toLocaleString("en")} new ${arrived === 1 ? "review" : "reviews"} since this page opened.`;
    const more = waiting.children.length ? "Unpause to see the latest." : "The latest appear below once they are rated.";
    byId("arrivals").textContent = arrived ? `${count} ${more}` : "Listening. Publish reviews, and they appear here.";
  }

  source.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    takeDown((review) => news.withdrawn?.includes(review) ?? true);
    waiting.insertAdjacentHTML("afterbegin", news.cards);
    arrived += news.arrived;
    update();
  };
  source.onerror = () => {
    // An erasure could now pass unnoticed.
    takeDown(() => true);
    byId("arrivals").textContent = "The connection is lost. Trying again…";
  };
  pause.addEventListener("change", update);
}

byId("try").addEventListener("submit", (event) => {
  event.preventDefault();
  submit(event.target, async () => {
    byId("verdict").replaceChildren();
    byId("verdict").innerHTML = await request("/live/try", "POST", { text: byId("trial").value });
  });
});
watch(byId("stages"), "/live/status");
watch(byId("trainer"), "/live/trainer");
watchArrivals();
