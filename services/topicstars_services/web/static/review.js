import { correctionIn, useKeys } from "./editor.js";
import { request, submit } from "./request.js";

const form = document.querySelector("#correct");

function send(action) {
  const correction = correctionIn(form, { confirm: action === "confirm" });
  if (action === "undo") {
    return request(`/api/corrections?${new URLSearchParams({ review_id: correction.review_id })}`, "DELETE");
  }
  if (action === "save" && !Object.keys(correction.ratings).length) throw new Error("Nothing is changed yet.");
  return request("/api/corrections", "POST", correction);
}

if (form) {
  useKeys(form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(form, async () => {
      await send(event.submitter.name);
      location.reload();
    });
  });
}
