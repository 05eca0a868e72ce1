import json
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import treewise

PROVED = ["No dogs bark.", "No small dogs bark."]
ONE_FACT_SHORT = ["All students carry a MacBook.", "All students carry a laptop."]
JSON = {"content-type": "application/json"}


def connect(address):
    return httpx.Client(base_url=address, trust_env=False, timeout=60)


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


def test_the_documented_examples_work(client):
    schema = client.get("/openapi.json").json()
    posts = {path: route["post"] for path, route in schema["paths"].items() if "post" in route}
    assert len(posts) == 5
    for path, route in posts.items():
        name = route["requestBody"]["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        (example,) = schema["components"]["schemas"][name]["examples"]
        assert client.post(path, json=example).status_code == 200
        assert f"POST {path}" in client.get("/docs").text


def test_facts_last_for_one_request_and_never_name_a_file(client, write):
    def ask(**more):
        return client.post("/predict", json={"pairs": [ONE_FACT_SHORT], **more})

    fact = "a MacBook is a kind of laptop"
    assert ask(facts=[fact]).json()["predictions"][0]["label"] == "entailment"
    assert ask().json()["predictions"][0]["label"] == "neutral"
    path = str(write("facts.txt", fact))
    assert [
        ask(**m).status_code for m in ({"facts": path}, {"facts": [path]}, {"model": path})
    ] == [422] * 3


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"pairs": [PROVED] * 41}, 413, "41 examples; the limit is 40"),
        ({"pairs": [["a " * 900, "b"]] * 2}, 413, "more than 1,500 tokens"),
        ({"pairs": [["a" * 30_000, "b"]]}, 413, "20,000 bytes"),
        ({"pairs": [PROVED, ["a " * 1001, "b"]]}, 422, "item 1: a text has 1,001 tokens"),
        ({"pairs": [["a", " "]]}, 422, "a text is empty"),
        ({"pairs": [["a", "\ud800"]]}, 422, "valid"),
        ({"pairs": [["a", 5]]}, 422, "pairs.0.1: input should be a valid string"),
        ({"pairs": [["a"]]}, 422, "pairs.0.1"),
        ({"texts": ["a"]}, 422, "takes pairs"),
        ({}, 422, "either pairs or texts"),
        ({"pairs": [PROVED], "facts": ["nonsense"]}, 422, "fact 0: cannot read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(client, body, status, cause):
    reply = client.post("/predict", content=json.dumps(body), headers=JSON)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_a_body_that_is_not_json_or_hides_its_size_is_refused(client):
    assert "not JSON" in client.post("/predict", content="{", headers=JSON).json()["detail"]
    assert "Content-Type" in client.post("/predict", data={"a": "b"}).json()["detail"]
    assert client.post("/predict", content=iter([b" " * 9000] * 3), headers=JSON).status_code == 413


def test_health_answers_while_the_model_is_busy(start):
    model, is_busy, may_finish = treewise.load(), threading.Event(), threading.Event()

    def slow(texts):
        is_busy.set()
        may_finish.wait()
        return treewise.Model.encode(model, texts)

    model.encode = slow
    with connect(start(model)) as client, ThreadPoolExecutor() as pool:
        waiting = pool.submit(client.post, "/embed", json={"texts": PROVED})
        try:
            assert is_busy.wait(60)
            assert client.get("/health").json()["limits"]["max_batch"] == 40
            assert client.post("/embed", json={"texts": ["a"] * 41}).status_code == 413
            assert not waiting.done()
        finally:
            may_finish.set()
        assert waiting.result().status_code == 200


def test_many_clients_get_the_answers_of_one(client):
    bodies = [
        {"pairs": [[f"{n} girls in coats build a snowman.", "Kids are out."], ONE_FACT_SHORT]}
        | ({"facts": ["MacBook, kind of, laptop"]} if n % 2 else {})
        for n in range(24)
    ]

    def ask(body):
        return client.post("/predict", json=body).raise_for_status().json()

    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(ask, bodies)) == list(map(ask, bodies))


@pytest.mark.slow
def test_the_command_serves_on_loopback_until_interrupted(tiny_folder):
    command = [sys.executable, "-m", "treewise", "serve", "--port", "0", "--model", tiny_folder]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = server.stderr.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with connect(address) as client:
                assert client.get("/health").json()["status"] == "ok"
                assert "Your own facts" not in client.get("/").text
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


def test_a_busy_port_or_a_missing_extra_is_named(run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = run("serve", "--port", taken.getsockname()[1])
    assert (finished.status, "cannot listen on 127.0.0.1" in finished.err) == (2, True)
    monkeypatch.delattr(treewise, "server")
    monkeypatch.setitem(sys.modules, "treewise.server", None)
    assert 'pip install ".[serve]"' in run("serve").err
