/** The address of `path` in this page's project. */
export function address(path) {
  // The page's own address may hold a user and password, which fetch refuses.
  const url = new URL(path, location.origin);
  const project = new URLSearchParams(location.search).get("project");
  if (project) url.searchParams.set("project", project);
  return url;
}

/** Resolves to the answer's text, or rejects with a message that is fit to show. */
export async function request(path, method = "GET", body = undefined) {
  const response = await fetch(address(path), {
    method,
    ...(body instanceof Blob ? { body } : { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) }),
  }).catch(() => {
    throw new Error("The dashboard’s server does not answer.");
  });
  if (response.ok) return response.text();
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(problem.detail), { fields: problem.fields ?? {} });
}

let mistakes = 0;

/**
 * Runs `send` for a form, and says why it failed beside the field at fault, or at the form's end.
 * A control stands for the field that its `data-field` or its name gives.
 */
export async function submit(form, send) {
  for (const said of form.querySelectorAll(".mistake")) said.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  try {
    await send();
  } catch (error) {
    const fields = new Map(Object.entries(error.fields ?? {}));
    const fieldOf = (control) => control.dataset.field ?? control.name;
    const control = [...form.elements].find((each) => fields.has(fieldOf(each)));
    const said = Object.assign(document.createElement("small"), { className: "mistake", role: "alert" });
    said.textContent = control ? fields.get(fieldOf(control)) : error.message;
    if (!control) return form.append(said);
    (control.closest("label") ?? control).after(said);
    said.id = `mistake-${++mistakes}`;
    control.setAttribute("aria-describedby", said.id);
    control.setAttribute("aria-invalid", "true");
    control.focus();
  } finally {
    form.ariaBusy = null;
  }
}
