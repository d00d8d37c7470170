/** Resolves to the answer's text, or rejects with a message that is fit to show. */
export async function request(path, method = "GET", body = undefined) {
  // The page's own address may hold a user and password, which fetch refuses.
  const response = await fetch(new URL(path, location.origin), {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error("The dashboard’s server does not answer.");
  });
  if (response.ok) return response.text();
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(problem.detail);
}
