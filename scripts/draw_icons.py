"""Redraws the PNG icons from static/img/logo.svg, with Chromium: python scripts/draw_icons.py"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).resolve().parent.parent / "static" / "img"
# Name, pixels, and the margin of an icon that the system cuts to its own shape
ICONS = (
    ("icon-192", 192, 0),
    ("icon-512", 512, 0),
    ("icon-maskable-512", 512, 48),
    ("apple-touch-icon", 180, 6),
)


def main() -> None:
    logo = (IMAGES / "logo.svg").read_text()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, size, margin in ICONS:
            page.set_viewport_size({"width": size, "height": size})
            ground = "#2c6a4b" if margin else "none"
            page.set_content(f'<body style="margin: {margin}px; background: {ground}; display: grid">{logo}')
            page.screenshot(path=IMAGES / f"{name}.png", omit_background=True)


if __name__ == "__main__":
    main()
