"""The page and the saved reports, in real browsers. The tests share one tab, to be quick."""

import json
import shutil
import subprocess
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

import treewise
from tests.render.samples import DIFF, MARKUP
from tests.server.clients import PATIENCE, PROVED, slow_rules, wait_until
from tests.toy import train_tiny, write_jsonl

LONG = " ".join(["The old clerk who kept the keys of the east wing never said why"] * 3)
SHORT = "The old clerk kept the keys of the east wing."
DESK, PHONE = {"width": 1200, "height": 600}, {"width": 360, "height": 700}
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox", "firefox-esr"),
}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, downloads):
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)):
        pytest.skip(f"there is no {request.param} on the PATH")
    channel = "moz-firefox" if request.param == "firefox" else None  # not Playwright's own build
    with sync_playwright() as playwright:
        yield playwright[request.param].launch(
            executable_path=path, channel=channel, downloads_path=downloads
        )


@pytest.fixture(scope="module")
def tab(browser):
    """With all that it reports as a fault, or asks of any other host."""
    expect.set_options(timeout=1000 * PATIENCE)
    page, faults = browser.new_page(viewport=DESK), []
    ours = ("http://127.0.0.1:", "blob:", "data:", "file:")
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(ours) or faults.append(r.url))
    return page, faults


@pytest.fixture
def page(tab):
    page, faults = tab
    faults.clear()
    yield page
    assert faults == []


@pytest.fixture
def view(page, address):
    """Opens a view. The page is loaded only if another test has left it."""

    def view(title):
        if not page.url.startswith(address) or "/docs" in page.url:
            page.goto(address)
        click(page, title, "link")

    return view


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    yield
    page.set_viewport_size(DESK)


def shown(page, selector):
    return page.locator(selector).filter(visible=True)


def click(page, name, role="button"):
    """Without Playwright's wait for two still frames."""
    page.get_by_role(role, name=name, exact=True).dispatch_event("click")


def field(page, title):
    return page.get_by_role("textbox", name=title)


def ask(page, *texts):
    for index, text in enumerate(texts):
        shown(page, ".field textarea").nth(index).fill(text)
    shown(page, ".send").dispatch_event("click")


def choose(page, index, *paths):
    shown(page, ".field").nth(index).locator("input").set_input_files(paths)


def has_focus(element):
    """Within the page, since after a download Firefox gives the focus to its own panel."""
    return element.evaluate("element => element === document.activeElement")


def cut_off(page):
    """The page, or those frames in it that hide a part of what they hold."""
    is_cut = "each => each.scrollWidth > each.clientWidth + 1"
    frames = page.locator("html, .scroll")
    return frames.evaluate_all(f"all => all.filter({is_cut}).map(each => each.innerText)")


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


def test_a_pair_works_by_keyboard_in_plain_words_and_its_link_shows_the_same(page, view):
    view("Two sentences")
    page.get_by_role("link", name="Conflicts").focus()
    for text in PROVED:
        page.keyboard.press("Tab")
        page.keyboard.press("ControlOrMeta+A")
        page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    expect(shown(page, ".texts mark")).to_have_text("small")
    expect(page.locator(".label")).to_have_text("Follows")
    answer = shown(page, ".answer").inner_text()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(shown(page, ".proof")).to_contain_text("claims nothing new")
    details = shown(page, ".answer").inner_text()
    assert [sign for sign in ("⊑", "⊒", "#", "↑", "↓", "entail") if sign in details] == []

    link = page.get_by_role("link", name="Link to this answer").evaluate("link => link.href")
    assert link == page.evaluate("location.href")
    page.goto(f"{link}&facts=")
    assert shown(page, ".answer").inner_text() == answer
    expect(field(page, "First sentence")).to_have_value(PROVED[0])
    ask(page, "é" * 40 + f" {'é' * 40}" * 9, PROVED[1])
    expect(shown(page, ".keep")).to_contain_text("too long for a link", use_inner_text=True)


def test_facts_guesses_and_warnings_are_told_as_such(page, view):
    view("Two sentences")
    click(page, "A missing fact")
    click(page, "Add the fact that a MacBook is a kind of laptop")
    expect(page.locator(".verdict")).to_have_text("Follows shown by logic")
    field(page, "Your own facts").fill("on excludes off\nnonsense")
    click(page, "Does it follow?")
    expect(shown(page, ".fault")).to_contain_text("fact 2: cannot read 'nonsense'")
    expect(field(page, "First sentence")).to_have_value("All students carry a MacBook.")

    ask(page, "Alice approved it", "Bob approved it", "")
    expect(shown(page, ".reason")).to_contain_text("a judgement, not a proof")
    expect(shown(page, ".texts mark")).to_have_text(["Alice", "Bob"])
    expect(shown(page, ".answer")).not_to_contain_text("kind of", use_inner_text=True)
    ask(page, "Zxqvrk blorfed.", "Zxqvrk wuggled.")
    expect(shown(page, ".notices")).to_contain_text("words that the model does not know")


def test_typed_text_outlasts_a_fault_an_example_back_and_a_reload(page, view):
    view("Two sentences")
    first, quoted = field(page, "First sentence"), page.locator(".texts dd").first
    for text, fault in [
        ("", "Second sentence: this is empty."),
        ("word " * 1001, "Second sentence: this is longer than 1,000 words"),
        ("x" * 200_001, "Second sentence: this is too large. The limit is 0.2 MB"),
    ]:
        ask(page, PROVED[0], text)
        expect(shown(page, ".fault")).to_contain_text(fault)
        assert has_focus(field(page, "Second sentence"))
        assert field(page, "Second sentence").input_value() == text

    ask(page, *PROVED)
    expect(quoted).to_have_text(PROVED[0])
    first.fill("A draft.")
    expect(quoted).to_be_hidden()
    click(page, "A rule")
    expect(quoted).to_have_text("Visitors may take photos.")
    page.evaluate("history.back()")
    expect(first).to_have_value("A draft.")
    expect(quoted).to_be_hidden()
    page.evaluate("history.back()")
    expect(first).to_have_value(PROVED[0])
    expect(quoted).to_be_visible()
    first.fill("Another draft.")
    page.reload()
    expect(first).to_have_value("Another draft.")
    expect(quoted).to_be_hidden()


@pytest.mark.parametrize(
    ("title", "example", "words", "key"),
    [
        ("Two versions", "A returns policy", "within 14 days", "changes"),
        ("Check an answer", "A chatbot's answer", "We do not give refunds", "claims"),
        ("Conflicts", "A staff handbook", "must not bring dogs", "conflicts"),
    ],
)
def test_each_example_gives_findings(page, view, download, title, example, words, key):
    view(title)
    click(page, example)
    expect(shown(page, ".answer")).to_contain_text(words)
    n_findings = shown(page, ".answer").locator(".finding").count()
    assert len(json.loads(download("Download JSON"))[key]) == n_findings > 0


def test_a_review_of_files_outlasts_a_reload_and_a_new_run(page, view, write, download):
    view("Two versions")
    rule, other = "Zoë replies within 14 days.", "Guests may bring dogs."
    field(page, "Old version").fill("")
    field(page, "New version").fill("Pasted.")
    choose(page, 0, write("old.html", f"<p>{rule}</p><p>{other}</p>".encode("utf-16")))
    choose(page, 1, write("photo.png", b"\x89PNG\0\1\2\3"))
    click(page, "Find the changes")
    expect(shown(page, ".fault")).to_contain_text("both pasted text and a file")
    ask(page, "")
    expect(shown(page, ".fault")).to_contain_text("New version: photo.png: is a binary file")
    choose(page, 1, write("new.md", f"Zoë replies within **30** days.\r\n\r\n{other}"))
    click(page, "Find the changes")
    expect(shown(page, ".finding mark")).to_have_text(["14", "30"])
    card = shown(page, ".finding").filter(has_text=rule)
    card.get_by_text("Why").dispatch_event("click")
    card.get_by_role("textbox").fill("Ask Zoë.")

    page.reload()
    expect(shown(page, ".files bdi")).to_have_text(["old.html", "new.md"])
    expect(card.get_by_role("textbox")).to_have_value("Ask Zoë.")
    click(page, "Remove new.md")
    assert has_focus(field(page, "New version"))
    expect(card).to_have_count(0)
    ask(page, "Zoë replies within 30 days.\n\nGuests must not bring dogs.")
    expect(shown(page, ".finding")).to_have_count(2)
    expect(card).to_contain_text("follow from the old", use_inner_text=True)
    assert download("Download report").count(">Ask Zoë.</textarea>") == 1
    click(page, "Remove old.html")


def test_a_check_uses_every_source_and_needs_none(page, view, write):
    view("Check an answer")
    claims = ["Tea is free.", "Dogs bark.", "Owls hoot."]
    ask(page, "What is true?", "", " ".join(claims))
    expect(shown(page, ".headline")).to_contain_text("3 claims: 3 unsupported")
    field(page, "Sources").fill(claims[0])
    for claim, names in [(claims[1], ["a.md"]), (claims[2], ["a.md", "a (2).md"])]:
        choose(page, 1, write("a.md", claim))
        expect(shown(page, ".files bdi")).to_have_text(names)
    click(page, "Check the claims")
    expect(shown(page, ".headline")).to_contain_text("3 claims: 3 supported")
    click(page, "A chatbot's answer")
    expect(shown(page, ".files")).to_have_count(0)


def test_long_work_shows_progress_and_can_be_stopped(page, view, brake):
    view("Two versions")
    ask(page, slow_rules(40, 14), slow_rules(40, 30))
    expect(shown(page, ".working")).to_contain_text("0 of 40")
    wait_until(lambda: brake.n_held)
    click(page, "Stop")
    expect(shown(page, ".working")).to_have_count(0)
    expect(field(page, "Old version")).to_have_value(slow_rules(40, 14))


def test_markup_stays_text_in_every_view(page, view):
    allowed, banned = f"Guests may type {MARKUP} here.", f"Guests must not type {MARKUP} here."
    for title, texts in [
        ("Two versions", (allowed, banned)),
        ("Check an answer", (MARKUP, allowed, banned)),
        ("Conflicts", (f"{allowed}\n\n{banned}",)),
        ("Two sentences", (allowed, banned)),
    ]:
        view(title)
        ask(page, *texts)
        expect(shown(page, ".answer")).to_contain_text(banned)
    assert page.locator("img, .view script").count() == 0
    page.goto(page.evaluate("location.href") + "&facts=")
    expect(field(page, "First sentence")).to_have_value(allowed)
    assert page.locator("img, .view script").count() == 0


def test_a_phone_shows_all_of_the_page_legibly(page, view, phone):
    view("Two sentences")
    ask(page, LONG, SHORT)
    expect(shown(page, ".texts")).to_contain_text(SHORT)
    page.get_by_text("For linguists").dispatch_event("click")
    assert field(page, "First sentence").evaluate("box => box.scrollHeight <= box.clientHeight + 1")
    scales = shown(page, "figure svg").evaluate_all(
        "all => all.map(svg => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width)"
    )
    assert (len(scales), cut_off(page)) == (4, [])
    assert min(scales) > 0.65
    assert page.locator("footer").evaluate("footer => getComputedStyle(footer).opacity") == "1"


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


def test_a_phone_shows_every_column_of_an_evaluation(page, model, phone):
    report = model.evaluate([{"premise": PROVED[0], "hypothesis": PROVED[1], "label": "neutral"}])
    page.goto("about:blank")
    page.set_content(report.to_html())
    assert (page.locator("table").count(), cut_off(page)) == (3, [])


def test_a_saved_report_is_reviewed_by_keyboard_and_passed_on_with_its_notes(page, write, download):
    page.goto(write("report.html", DIFF.to_html()).as_uri())
    numbers, cards = shown(page, ".finding .number"), page.locator(".finding")
    for key in "jrjn":
        page.keyboard.press(key)
    page.keyboard.insert_text(MARKUP)
    for key in ("j", "Escape", "j"):
        page.keyboard.press(key)
    assert has_focus(cards.nth(2))
    expect(page.locator(".place.current")).to_have_count(2)
    for facet, choice, left in [
        ("Effect", "looser", ["2"]),
        ("Party", "the Customer", []),
        ("Effect", "Any effect", ["1"]),
        ("Party", "Any party", ["1", "2", "3"]),
        ("Status", "Not reviewed", ["2", "3"]),
    ]:
        page.get_by_role("combobox", name=facet).select_option(label=choice)
        expect(numbers).to_have_text(left)

    page.reload()
    expect(page.locator(".progress")).to_have_text("1 of 3 reviewed, 2 of 3 shown")
    assert has_focus(cards.nth(2))
    page.goto(write("copy.html", download("Download report")).as_uri() + "#change-4")
    assert has_focus(cards.nth(3))
    expect(page.locator(".progress")).to_have_text("1 of 3 reviewed")
    expect(cards.nth(1).get_by_role("textbox")).to_have_value(f"{MARKUP}j")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)


def test_a_saved_report_fits_a_phone_and_prints_whole(page, write, phone):
    other = replace(DIFF, aligned=DIFF.aligned[1:])  # with no marks from the test before
    page.goto(write("report.html", other.to_html()).as_uri())
    expect(shown(page, ".versions bdi")).to_have_text(["old.md", "new.md"])
    assert cut_off(page) == []
    page.locator(".whole .number[title=reworded]").dispatch_event("click")
    expect(page.locator("#change-4")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Download report")).to_be_in_viewport()
    page.locator("#change-4 .quote").first.dblclick()
    expect(page.locator("#change-4 details")).not_to_have_attribute("open", "")

    page.get_by_role("combobox", name="Effect").select_option(label="looser")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(shown(page, ".quote")).to_have_count(page.locator(".quote").count())
    style = "mark => getComputedStyle(mark).textDecorationLine"
    assert set(page.locator("mark").evaluate_all(f"all => all.map({style})")) == {"underline"}
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".finding details[open]")).to_have_count(0)
    expect(shown(page, ".finding")).to_have_count(1)
