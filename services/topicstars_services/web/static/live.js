// All HTML here comes from the server's templates, which escape users' text.

import { request } from "./request.js";

const MOST_CARDS = 20;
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

async function watchStages() {
  if (!document.hidden) await show(byId("stages"), request("/live/status"));
  setTimeout(watchStages, STATUS_SECONDS * 1000);
}

function watchArrivals() {
  const cards = byId("cards");
  const source = new EventSource(new URL("/live/cards", location.origin));
  let arrived = 0;
  source.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    const changed = new Set(news.changed);
    const paused = byId("pause").checked;
    for (const card of [...cards.children]) {
      // What was missed may have been this review's erasure.
      if (changed.has(card.dataset.review) || (news.missed && !paused)) card.remove();
    }
    if (!paused) cards.insertAdjacentHTML("afterbegin", news.cards);
    while (cards.children.length > MOST_CARDS) cards.lastElementChild.remove();
    arrived += news.arrived;
    byId("arrivals").textContent = arrived
      ? `${arrived.toLocaleString("en")} since this page opened. Some of the latest are below.`
      : "Listening. Publish reviews, and they appear here.";
  };
  source.onerror = () => {
    cards.replaceChildren();
    byId("arrivals").textContent = "The connection is lost. Trying again…";
  };
}

byId("try").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("verdict").textContent = "Rating…";
  show(byId("verdict"), request("/live/try", "POST", { text: byId("trial").value }));
});
watchStages();
watchArrivals();
