import json
import os
import signal
import socket
import subprocess
import sys
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

import treewise
from tests.server.clients import PROVED, connect
from treewise.model import inputs
from treewise.reading.formats import Upload
from treewise.server.listening import key_for

ONE_FACT_SHORT = ["All students carry a MacBook.", "All students carry a laptop."]
OLD = "Guests may bring dogs. Reply within 14 days."
NEW = "Guests must not bring dogs. Reply within 30 days."
JSON = {"content-type": "application/json"}


@pytest.fixture(scope="module")
def client(address):
    with connect(address) as client:
        yield client


def as_json(value):
    return json.loads(json.dumps(value))


def test_each_route_answers_as_the_library_does(client, model):
    def post(path, **body):
        return client.post(path, json=body).raise_for_status().json()

    first, second = PROVED
    predictions = [p.to_dict() for p in model.predict([PROVED, ONE_FACT_SHORT])]
    assert post("/predict", pairs=[PROVED, ONE_FACT_SHORT]) == {"predictions": predictions}
    assert post("/predict", pairs=[]) == {"predictions": []}
    explanation = post("/explain", premise=first, hypothesis=second)
    assert explanation == as_json(model.explain(*PROVED).to_dict())
    assert post("/compare", first=first, second=second) == model.compare(*PROVED).to_dict()
    (tree,) = model.parse([first], tree="dependency")
    assert post("/parse", texts=[first], tree="dependency") == {"trees": [tree.to_dict()]}
    assert post("/embed", texts=PROVED) == {"vectors": model.encode(PROVED).tolist()}
    assert post("/diff", old=OLD, new=NEW) == as_json(model.diff(OLD, NEW).to_dict())
    assert post("/check", sources=OLD, text=NEW) == as_json(model.check(OLD, NEW).to_dict())
    assert post("/check", sources=OLD, text=OLD)["verdict"] == "supported"
    assert post("/check", sources=OLD, text=OLD, threshold=1)["verdict"] == "unsupported"
    assert post("/conflicts", sources=[OLD, NEW]) == as_json(model.conflicts([OLD, NEW]).to_dict())


def test_a_model_that_marks_phrases_checks_as_in_the_library(start):
    model = treewise.load()
    with connect(start(model)) as client:
        for sources in ([OLD], []):
            body = {"sources": sources, "text": NEW, "question": "What are the rules?"}
            served = client.post("/check", json=body).raise_for_status().json()["claims"]
            expected = model.check(*body.values()).claims
            assert [claim["verdict"] for claim in served] == [each.verdict for each in expected]
            assert [claim["support"] for claim in served] == pytest.approx(
                [each.support for each in expected], abs=0.02
            )


def test_health_names_the_model_and_answers_head(client):
    assert client.get("/health").json()["model"] == "fast"
    assert client.head("/health").status_code == 200


def test_each_person_on_the_page_hears_a_warning_and_nobody_else(client):
    def notices(view, **body):
        return json.loads(client.post(f"/page/{view}", json=body).text.splitlines()[-1])["notices"]

    first, second = "Zxqvrk blorfed.", "Zxqvrk wuggled."
    (warning,) = notices("pair", premise=first, hypothesis=second)
    assert "does not know" in warning
    assert notices("diff", old=OLD, new=NEW) == []
    assert notices("check", sources=first, text=second) == [warning]


def test_a_document_comes_as_text_or_bytes_and_never_from_the_disk(client, model, write):
    page = "<ul><li>Zoë may bring dogs.</li></ul>".encode("utf-16")
    old = {"name": "a.html", "base64": b64encode(page).decode()}
    reply = client.post("/diff", json={"old": old, "new": {"name": "b.md", "text": NEW}})
    expected = model.diff(Upload("a.html", page), Upload("b.md", NEW.encode()))
    assert reply.json() == as_json(expected.to_dict())
    path = str(write("private.txt", OLD))
    for named in (path, {"name": path, "text": "Hello there."}):
        reply = client.post("/diff", json={"old": named, "new": ""}).raise_for_status()
        assert "dogs" not in reply.text


def test_each_text_is_tokenised_once(client, monkeypatch):
    seen, tokenise = [], inputs.tokenise
    monkeypatch.setattr(inputs, "tokenise", lambda text: seen.append(text) or tokenise(text))
    pairs = [[f"{n} owls hoot.", f"{n} birds hoot."] for n in range(2, 12)]
    client.post("/predict", json={"pairs": pairs}).raise_for_status()
    assert seen == [text for pair in pairs for text in pair]


def test_the_documented_examples_work(client):
    schema = client.get("/openapi.json").json()
    posts = {path: route["post"] for path, route in schema["paths"].items() if "post" in route}
    assert len(posts) == 8
    for path, route in posts.items():
        name = route["requestBody"]["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        (example,) = schema["components"]["schemas"][name]["examples"]
        assert client.post(path, json=example).status_code == 200
        assert f"POST {path}" in client.get("/docs").text


def test_facts_last_for_one_request_and_never_name_a_file(client, write):
    def ask(**more):
        return client.post("/predict", json={"pairs": [ONE_FACT_SHORT], **more})

    fact = "a MacBook is a kind of laptop"
    before, knowing, after = (
        ask(**m).json()["predictions"][0] for m in ({}, {"facts": [fact]}, {})
    )
    assert (knowing["label"], knowing["source"]) == ("entailment", "logic")
    assert before == after != knowing
    path = str(write("facts.txt", fact))
    assert [
        ask(**m).status_code for m in ({"facts": path}, {"facts": [path]}, {"model": path})
    ] == [422] * 3


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"pairs": [PROVED] * 41}, 413, "41 examples; the limit is 40"),
        ({"pairs": [["a " * 900, "b"]] * 2}, 413, "more than 1,500 tokens"),
        ({"pairs": [["a" * 200_000, "b"]]}, 413, "200,000 bytes"),
        ({"pairs": [PROVED, ["a " * 1001, "b"]]}, 422, "item 1: a text has 1,001 tokens"),
        ({"pairs": [["a", " "]]}, 422, "a text is empty"),
        ({"pairs": [["a", "\ud800"]]}, 422, "valid"),
        ({"pairs": [["a", 5]]}, 422, "pairs.0.1: input should be a valid string"),
        ({"pairs": [["a"]]}, 422, "pairs.0.1"),
        ({"texts": ["a"]}, 422, "takes pairs"),
        ({}, 422, "either pairs or texts"),
        ({"pairs": [PROVED], "facts": ["on excludes off", "nonsense"]}, 422, "fact 2: cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(client, body, status, cause):
    reply = client.post("/predict", content=json.dumps(body), headers=JSON)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]
    assert "--" not in reply.json()["detail"]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/diff", {"old": "a" * 300_000, "new": NEW}, 413, "300,000 bytes"),
        ("/diff", {"old": OLD, "new": {"name": "a.png", "base64": "AAEC"}}, 422, "new: a.png: is"),
        ("/diff", {"old": {"base64": "?"}, "new": NEW}, 422, "old: base64"),
        ("/diff", {"old": {"name": "a.md"}, "new": NEW}, 422, "old: give either text or base64"),
        ("/diff", {"old": " ", "new": {"name": "a.md", "text": ""}}, 422, "neither version has"),
        ("/conflicts", {"sources": []}, 422, "at least 1"),
        ("/check", {"sources": OLD, "text": " "}, 422, "text: the text has no sentences"),
        ("/check", {"sources": "\ud800", "text": NEW}, 422, "sources"),
        ("/conflicts", {"sources": [OLD] * 101}, 422, "at most 100"),
        ("/explain", {"premise": "a", "hypothesis": ""}, 422, "hypothesis: a text is empty"),
        ("/compare", {"first": "a " * 1001, "second": "b"}, 422, "tokens; the limit is 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_field(client, path, body, status, cause):
    reply = client.post(path, content=json.dumps(body), headers=JSON)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_a_body_that_is_not_utf8_is_called_so(client):
    def post(encoding):
        body = '{"pairs": [["A café is open.", "A café is open."]]}'.encode(encoding)
        return client.post("/predict", content=body, headers=JSON).json()

    assert "not UTF-8" in post("cp1252")["detail"]
    assert post("utf-8-sig") == post("utf-16") == post("utf-8")


def test_a_key_guards_all_but_health(start):
    address, body = start(api_key="sésame"), {"pairs": [PROVED]}
    with connect(address) as client:
        assert client.get("/health").status_code == 200
        for path in ("/", "/docs", "/openapi.json", "/static/page.js"):
            assert client.get(path).status_code == 401
            assert client.get(path, auth=("anyone", "sésame")).status_code == 200
        headers = ["", "Bearer", "Bearer sesame", "Basic ?", "Bearer sésame"]
        replies = [
            client.post("/predict", json=body, headers={"Authorization": header.encode()})
            for header in headers
        ]
    assert [reply.status_code for reply in replies] == [401, 401, 401, 401, 200]


def test_a_body_that_is_not_json_or_hides_its_size_is_refused(client):
    assert "not JSON" in client.post("/predict", content="{", headers=JSON).json()["detail"]
    assert "Content-Type" in client.post("/predict", data={"a": "b"}).json()["detail"]
    assert (
        client.post("/predict", content=iter([b" " * 90_000] * 3), headers=JSON).status_code == 413
    )


def test_many_clients_get_the_answers_of_one(client):
    bodies = [
        {"pairs": [[f"{n} girls in coats build a snowman.", "Kids are out."], ONE_FACT_SHORT]}
        | ({"facts": ["MacBook, kind of, laptop"]} if n % 2 else {})
        for n in range(24)
    ]

    def ask(body):
        return client.post("/predict", json=body).raise_for_status().json()["predictions"]

    with ThreadPoolExecutor(12) as pool:
        together = [prediction for reply in pool.map(ask, bodies) for prediction in reply]
    alone = [prediction for reply in map(ask, bodies) for prediction in reply]
    for ours, theirs in zip(together, alone, strict=True):
        assert ours.pop("probabilities") == pytest.approx(theirs.pop("probabilities"), abs=1e-4)
        assert ours == theirs


def test_the_command_serves_on_loopback_until_interrupted(tiny_folder):
    command = [sys.executable, "-m", "treewise", "serve", "--port", "0", "--model", tiny_folder]
    environment = os.environ | {"TREEWISE_API_KEY": "sesame"}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address = server.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with connect(address) as client:
                assert client.get("/health").json()["model"] == tiny_folder.name
                assert client.get("/").status_code == 401
                page = client.get("/", auth=("", "sesame")).raise_for_status()
                assert "Your own facts" not in page.text
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


@pytest.mark.parametrize("address", ["0.0.0.0", "::", "192.0.2.7"])
def test_an_address_that_others_can_reach_gets_a_key(address, capsys):
    first, second = key_for(address, ""), key_for(address, None)
    assert first != second
    assert len(first) >= 32
    assert first in capsys.readouterr().err
    assert key_for(address, "sesame") == "sesame"


@pytest.mark.parametrize("address", ["127.0.0.1", "::1"])
def test_the_loopback_needs_no_key(address):
    assert not key_for(address, "")


def test_no_request_is_traced(start, monkeypatch):
    trace = pytest.importorskip("opentelemetry.trace")
    started = []

    class Tracer(trace.NoOpTracer):
        def start_span(self, name, *arguments, **options):
            started.append(name)
            return super().start_span(name, *arguments, **options)

    class Provider(trace.TracerProvider):
        def get_tracer(self, *arguments, **options):
            return Tracer()

    monkeypatch.setattr(trace, "_TRACER_PROVIDER", Provider())
    with connect(start()) as client:
        client.get("/", params={"premise": "A secret.", "hypothesis": "A secret."})
    assert started == []


def test_a_busy_port_or_a_missing_extra_is_named(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("serve", "--port", taken.getsockname()[1])
    assert (finished.status, "cannot listen on 127.0.0.1" in finished.err) == (2, True)
    monkeypatch.delattr(treewise, "server")
    monkeypatch.setitem(sys.modules, "treewise.server", None)
    assert 'pip install ".[serve]"' in run("serve").err
