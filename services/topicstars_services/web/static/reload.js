// Keeps a waiting page up to date without moving the focus, and reloads once the wait is over.

const SECONDS = 3;

async function update() {
  try {
    const response = await fetch(new URL(location.pathname + location.search, location.origin));
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const [shown, latest] = [document, page].map((each) => each.querySelector(".notice"));
    if (!latest) location.reload();
    else if (!shown.isEqualNode(latest)) shown.replaceWith(latest);
  } finally {
    setTimeout(update, SECONDS * 1000);
  }
}

setTimeout(update, SECONDS * 1000);
