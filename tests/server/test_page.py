"""The page, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

LONG = " ".join(["The old clerk who kept the keys of the east wing never said why"] * 5)


@pytest.fixture(scope="module")
def browser():
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not path:
        pytest.skip("there is no Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser, address):
    """It fails the test if it reports a fault or asks any other host for anything."""
    expect.set_options(timeout=60_000)
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def ask(page, premise, hypothesis):
    page.get_by_label("Premise", exact=True).fill(premise)
    page.get_by_label("Hypothesis", exact=True).fill(hypothesis)
    page.get_by_role("button", name="Explain").click()


def test_it_works_by_keyboard_and_its_link_shows_the_same(page):
    for text in ("No dogs bark.", "No small dogs bark."):
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page.locator(".label")).to_have_text("entailment")
    expect(page.locator(".proof li")).to_contain_text('Adding "small" under "No"')
    expect(page.get_by_role("img")).to_have_count(4)

    shown = page.locator("#answer").inner_text()
    link = page.get_by_role("link", name="Link to this view").evaluate("link => link.href")
    page.goto("about:blank")
    page.goto(link)
    assert page.locator("#answer").inner_text() == shown
    expect(page.get_by_label("Premise", exact=True)).to_have_value("No dogs bark.")


def test_a_fact_changes_the_answer(page):
    page.get_by_role("link", name="A missing fact").click()
    expect(page.locator(".label")).to_have_text("neutral")
    page.get_by_role("link", name="Add the fact that a MacBook is a kind of laptop").click()
    expect(page.locator(".label")).to_have_text("entailment")
    page.get_by_label("Your own facts").fill("nonsense")
    page.get_by_role("button").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot read 'nonsense'")
    expect(page.get_by_label("Premise", exact=True)).to_have_value("All students carry a MacBook.")


def test_markup_is_shown_as_typed(page):
    text = '</textarea><img src=x onerror="alert(1)"> <script>alert(2)</script> &amp; #1'
    ask(page, text, f"Not {text}")
    expect(page.locator("#answer dd").first).to_have_text(text)
    expect(page.get_by_label("Premise", exact=True)).to_have_value(text)


def test_a_long_sentence_does_not_widen_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    ask(page, LONG, LONG.replace("old ", "", 1))
    expect(page.locator(".label")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
