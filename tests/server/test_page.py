"""The page, in real browsers."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

import treewise
from tests.server.clients import PATIENCE, PROVED, slow_rules, wait_until
from tests.toy import train_tiny, write_jsonl

LONG = " ".join(["The old clerk who kept the keys of the east wing never said why"] * 3)
MARKUP = '</textarea><img src=x onerror="alert(1)"> <script>alert(2)</script> &amp; {{ 1 }}'
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox", "firefox-esr"),
}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request, downloads):
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)):
        pytest.skip(f"there is no {request.param} on the PATH")
    channel = "moz-firefox" if request.param == "firefox" else None  # not Playwright's own build
    with sync_playwright() as playwright:
        yield playwright[request.param].launch(
            executable_path=path, channel=channel, downloads_path=downloads
        )


@pytest.fixture
def page(browser, address):
    """It fails the test if it reports a fault or asks any other host for anything."""
    expect.set_options(timeout=1000 * PATIENCE)
    page, faults = browser.new_page(), []
    ours = ("http://127.0.0.1:", "blob:", "data:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(ours) or faults.append(r.url))
    page.goto(address)
    yield page
    page.close()
    assert faults == []


def shown(page, selector):
    return page.locator(selector).filter(visible=True)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def field(page, title):
    return page.get_by_role("textbox", name=title)


def ask(page, *texts):
    for index, text in enumerate(texts):
        shown(page, "textarea").nth(index).fill(text)
    shown(page, ".send").click()


def choose(page, index, *paths):
    shown(page, ".field").nth(index).locator("input").set_input_files(paths)


@pytest.fixture
def download(page, downloads):
    """From the folder, since Playwright is not told when Firefox saves a blob."""

    def saved():
        files = set(downloads.iterdir())
        is_unfinished = any(file.suffix in (".part", ".crdownload") for file in files)
        return set() if is_unfinished else files

    def download(name):
        before = saved()
        click(page, name)
        wait_until(lambda: any(file.stat().st_size for file in saved() - before))
        (file,) = saved() - before
        return file.read_text("utf-8")

    return download


def test_it_works_by_keyboard_in_plain_words_and_its_link_shows_the_same(page):
    page.get_by_role("link", name="Conflicts").focus()
    for text in PROVED:
        page.keyboard.press("Tab")
        page.keyboard.type(text)
    page.keyboard.press("Enter")
    expect(page.locator(".label")).to_have_text("Follows")
    expect(shown(page, ".texts mark")).to_have_text("small")
    answer = shown(page, ".answer").inner_text()
    assert [sign for sign in ("⊑", "⊒", "#", "↑", "↓", "entail") if sign in answer] == []

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(shown(page, ".legend")).to_contain_text("↓")
    link = page.get_by_role("link", name="Link to this answer").evaluate("link => link.href")
    assert link == page.evaluate("location.href")
    page.goto("about:blank")
    page.goto(link)
    assert shown(page, ".answer").inner_text() == answer
    expect(field(page, "First sentence")).to_have_value(PROVED[0])


def test_a_fact_changes_the_answer_and_a_faulty_one_is_named(page):
    click(page, "A missing fact")
    click(page, "Add the fact that a MacBook is a kind of laptop")
    expect(page.locator(".verdict")).to_have_text("Follows shown by logic")
    field(page, "Your own facts").fill("on excludes off\nnonsense")
    click(page, "Does it follow?")
    expect(shown(page, ".fault")).to_contain_text("fact 2: cannot read 'nonsense'")
    expect(field(page, "First sentence")).to_have_value("All students carry a MacBook.")


def test_the_networks_answer_is_no_proof_and_nobody_is_a_kind_of_bob(page):
    ask(page, "Alice approved it", "Bob approved it")
    expect(page.locator(".reason")).to_contain_text("a judgement, not a proof")
    expect(shown(page, ".texts mark")).to_have_text(["Alice", "Bob"])
    expect(shown(page, ".answer")).not_to_contain_text("kind of", use_inner_text=True)


def test_a_fault_is_told_at_its_field_and_the_text_is_kept(page):
    for text, fault in [
        ("", "Second sentence: this is empty."),
        ("word " * 20_000, "Second sentence: this is longer than 1,000 words"),
        ("word " * 40_001, "Second sentence: this is too large. The limit is 0.2 MB"),
    ]:
        ask(page, PROVED[0], text)
        expect(shown(page, ".fault")).to_contain_text(fault)
        expect(field(page, "Second sentence")).to_be_focused()
        assert field(page, "Second sentence").input_value() == text


def test_the_form_always_matches_the_answer(page):
    first, quoted = field(page, "First sentence"), page.locator(".texts dd").first
    ask(page, *PROVED)
    expect(quoted).to_have_text(PROVED[0])
    first.fill("A draft.")
    expect(quoted).to_be_hidden()
    click(page, "A rule")
    expect(quoted).to_have_text("Visitors may take photos.")
    expect(first).to_have_value("Visitors may take photos.")

    page.evaluate("history.back()")
    expect(first).to_have_value("A draft.")
    expect(quoted).to_be_hidden()
    page.evaluate("history.back()")
    expect(first).to_have_value(PROVED[0])
    expect(quoted).to_have_text(PROVED[0])
    first.fill("Another draft.")
    page.reload()
    expect(first).to_have_value(PROVED[0])
    expect(quoted).to_have_text(PROVED[0])


@pytest.mark.parametrize(
    ("view", "example", "words", "key"),
    [
        ("Two versions", "A returns policy", "within 14 days", "changes"),
        ("Check an answer", "A chatbot's answer", "We do not give refunds", "claims"),
        ("Conflicts", "A staff handbook", "must not bring dogs", "conflicts"),
    ],
)
def test_each_example_gives_findings_to_download(page, download, view, example, words, key):
    click(page, view, "link")
    click(page, example)
    expect(shown(page, ".answer")).to_contain_text(words)
    n_findings = page.locator(".finding").count()
    assert len(json.loads(download("Download JSON"))[key]) == n_findings > 0
    assert download("Download report").count('class="finding"') == n_findings


def test_files_are_read_and_a_bad_one_is_named(page, write):
    click(page, "Two versions", "link")
    choose(page, 0, write("old.html", "<p>Zoë replies within 14 days.</p>".encode("utf-16")))
    choose(page, 1, write("photo.png", b"\x89PNG\0\1\2\3"))
    click(page, "Find the changes")
    expect(shown(page, ".fault")).to_contain_text("New version: photo.png: is a binary file")
    choose(page, 1, write("new.md", "Zoë replies within **30** days.\r\n"))
    click(page, "Find the changes")
    expect(shown(page, ".finding mark")).to_have_text(["14", "30"])
    expect(shown(page, ".finding")).to_contain_text("Zoë replies within 14 days.")
    click(page, "Remove old.html")
    expect(field(page, "Old version")).to_be_focused()
    expect(shown(page, ".finding")).to_have_count(0)


def test_long_work_shows_progress_and_can_be_stopped(page, brake):
    click(page, "Two versions", "link")
    ask(page, slow_rules(40, 14), slow_rules(40, 30))
    expect(shown(page, ".working")).to_contain_text("0 of 40")
    wait_until(lambda: brake.n_held)
    click(page, "Stop")
    expect(shown(page, ".working")).to_have_count(0)
    expect(field(page, "Old version")).to_have_value(slow_rules(40, 14))


def test_markup_stays_text_in_every_view_and_download(page, browser, download):
    allowed, banned = f"Guests may type {MARKUP} here.", f"Guests must not type {MARKUP} here."
    saved = browser.new_page()
    for view, texts in [
        ("Two sentences", (allowed, banned)),
        ("Two versions", (allowed, banned)),
        ("Check an answer", (allowed, banned)),
        ("Conflicts", (f"{allowed}\n\n{banned}",)),
    ]:
        click(page, view, "link")
        ask(page, *texts)
        expect(shown(page, ".answer")).to_contain_text(banned)
        assert json.dumps(banned) in download("Download JSON")
        saved.set_content(download("Download report"))
        expect(saved.locator("main")).to_contain_text(banned)
        assert saved.locator("img, script").count() == page.locator("img").count() == 0
        if view == "Two sentences":
            page.reload()
            expect(field(page, "First sentence")).to_have_value(allowed)
    saved.close()


def test_on_a_phone_all_of_a_long_sentence_can_be_reached(page):
    page.set_viewport_size({"width": 360, "height": 700})
    ask(page, LONG, LONG.replace("old ", "", 1))
    page.get_by_text("Details").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    is_reached = """frame => {
        const picture = () => frame.querySelector("svg").getBoundingClientRect();
        const start = picture().left;
        frame.scrollLeft = frame.scrollWidth;
        return start >= 0 && picture().right <= 360;
    }"""
    reached = [frame.evaluate(is_reached) for frame in shown(page, "figure .scroll").all()]
    assert set(reached) == {True}
    click(page, "Two versions", "link")
    click(page, "A returns policy")
    expect(shown(page, ".answer")).to_contain_text("14 days")
    expect(shown(page, ".finding").first).to_contain_text("New · line 1", use_inner_text=True)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_docs_have_a_curl_line_and_a_form_that_work(page, address):
    page.goto(f"{address}/docs")
    assert page.locator(".curl").count() == page.get_by_role("button", name="Send").count() == 9
    route = page.get_by_role("form", name="POST /predict")
    route.get_by_role("button").click()
    expect(route.get_by_role("status")).to_contain_text('"label": "entailment"')
    if shutil.which("curl"):
        line = f"{route.locator('.curl').inner_text().strip()} --noproxy '*'"
        reply = subprocess.run(line, shell=True, capture_output=True, check=True).stdout
        assert json.loads(reply)["predictions"][0]["label"] == "entailment"


def test_a_model_of_single_texts_gets_one_field(page, start, tmp_path):
    rows = [{"text": f"A {mood} day.", "label": mood} for mood in ("good", "neutral")] * 10
    train_tiny(write_jsonl(tmp_path / "moods.jsonl", rows), tmp_path / "moods")
    model = treewise.load(tmp_path / "moods")
    page.goto(start(model))
    expect(page.get_by_role("textbox")).to_have_count(1)
    ask(page, "A neutral day.")
    expect(page.locator(".label")).to_have_text(model.predict(["A neutral day."])[0].label)
