/** The rows of stars in a form: reading them, and working them by keyboard. */

const rowsOf = (form) => [...form.querySelectorAll(".choice")];

export function focusRow(form, position = 0) {
  rowsOf(form).at(position)?.querySelector(":checked").focus({ preventScroll: !position });
}

/** The review that the form shows, as the API takes it: all its ratings, or the changed ones. */
export function correctionIn(form, { confirm }) {
  const ratings = rowsOf(form)
    .map((row) => [JSON.parse(row.dataset.topic), row.querySelector(":checked")])
    .filter(([, choice]) => confirm || !choice.defaultChecked)
    .map(([topic, choice]) => [topic, Number(choice.value) || null]);
  return { ...JSON.parse(form.elements.review.value), ratings: Object.fromEntries(ratings), confirm };
}

/** The key of a plain press. By position too, since some layouts put digits under Shift. */
export function keyOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return "";
  return event.code.match(/^Digit(\d)$/)?.[1] ?? event.key.toLowerCase();
}

export function useKeys(form) {
  form.addEventListener("keydown", (event) => {
    const [row, rows, key] = [event.target.closest(".choice"), rowsOf(form), keyOf(event)];
    const step = { arrowdown: 1, j: 1, arrowup: -1, k: -1 }[key];
    const stars = ["backspace", "delete", "-"].includes(key) ? "0" : key;
    if (!row || !(step || /^[0-5]$/.test(stars))) return;
    event.preventDefault();
    if (step) return focusRow(form, (rows.indexOf(row) + step) % rows.length);
    const choice = row.querySelector(`[value="${stars}"]`);
    choice.click();
    choice.focus();
  });
}
