"""Finds text that is hard to read, on the page that a browser shows."""

from pathlib import Path

_LOW_CONTRAST = Path(__file__).with_name("contrast.js").read_text()


def low_contrast(page):
    """Opens all that is folded, and tries both colour schemes."""
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    faults = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        faults |= {(scheme, fault) for fault in page.evaluate(_LOW_CONTRAST)}
    return faults
