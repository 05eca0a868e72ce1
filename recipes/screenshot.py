"""Redraw the README's picture. It needs Chromium.

python -m recipes.screenshot
"""

import shutil

from playwright.sync_api import sync_playwright

import treewise

if __name__ == "__main__":
    explanation = treewise.load().explain("No dogs bark.", "No small poodles bark.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 940, "height": 600}, device_scale_factor=1.5)
        page.set_content(explanation.to_html())
        page.screenshot(path="docs/explanation.png", full_page=True)
