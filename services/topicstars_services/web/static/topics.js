import { request, submit } from "./request.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  const { edits: id, version } = form.dataset;
  if (id === undefined) return;
  event.preventDefault();
  const fields = new FormData(form);
  submit(form, async () => {
    await request("/api/topics", "PATCH", {
      rename: { [id]: fields.get("rename") },
      merge: { [id]: fields.get("merge") || null },
      [fields.has("hide") ? "hide" : "show"]: [id],
      based_on: version,
    });
    location.reload();
  });
});
