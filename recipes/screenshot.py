"""Redraw the manual's pictures. It needs Chromium.

python -m recipes.screenshot
"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import treewise

if __name__ == "__main__":
    model = treewise.load()
    results = {
        "explanation": model.explain("No dogs bark.", "No small poodles bark."),
        "changes": model.diff(Path("examples/terms.old.md"), Path("examples/terms.new.md")),
    }
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name, result in results.items():
            page = browser.new_page(viewport={"width": 940, "height": 400}, device_scale_factor=1.5)
            page.set_content(result.to_html())
            page.screenshot(path=f"docs/{name}.png", full_page=True)
