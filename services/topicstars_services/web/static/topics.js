import { request } from "./request.js";

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const card = event.target.closest("[data-topic]");
  const topic = card.dataset.topic;
  const fields = new FormData(event.target);
  event.submitter.disabled = true;
  try {
    await request("/api/topics", "PATCH", {
      rename: { [topic]: fields.get("name") },
      merge: { [topic]: fields.get("theme") || null },
      [fields.has("hide") ? "hide" : "show"]: [topic],
    });
    location.reload();
  } catch (error) {
    card.querySelector("[role=alert]").textContent = error.message;
    event.submitter.disabled = false;
  }
});
