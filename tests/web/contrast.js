// Lists each text of the page that stands out from what is behind it by less than WCAG's 4.5 to 1.
() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

  const known = {};
  const luminance = (layers) => (known[layers] ??= painted(layers));

  function painted(layers) {
    for (const colour of ["white", ...layers]) {
      canvas.fillStyle = colour;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data]
      .map((byte) => byte / 255)
      .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }

  const behind = (element) =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];

  function* inks(element) {
    const style = getComputedStyle(element);
    const hasText = [...element.childNodes].some((node) => node.nodeName === "#text" && node.data.trim());
    if (hasText || element.matches("input, select")) yield element.ownerSVGElement ? style.fill : style.color;
    if (element.placeholder) yield getComputedStyle(element, "::placeholder").color;
    for (const added of ["::before", "::after"].map((part) => getComputedStyle(element, part))) {
      if (/^".+"$/.test(added.content)) yield added.color;
    }
  }

  const faults = new Set();
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility()) continue;
    for (const ink of inks(element)) {
      const pair = [luminance(behind(element)), luminance([...behind(element), ink])];
      const ratio = (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
      const place = [element.parentElement, element].map((each) => [each.localName, ...each.classList].join("."));
      if (ratio < 4.5) faults.add(`${place.join(" > ")}: ${ratio.toFixed(2)}`);
    }
  }
  return [...faults];
}
