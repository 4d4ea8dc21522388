import json
import os

import pytest
from fastapi.testclient import TestClient

import clustered
import motvec
from models_made import with_ngrams
from motvec.cli.app import main
from motvec.tasks.shift import shift
from motvec.web.app import create_app
from motvec.web.indexes import open_indexes
from motvec.web.models import open_models
from motvec.web.security import as_origin


def client_of(models, corpus=(), hosts=(), indexes=(), origins=()):
    app = create_app(open_models(models, corpus), hosts, open_indexes(indexes), origins)
    return TestClient(app, "http://127.0.0.1:8000")


@pytest.fixture(scope="module")
def client(folder):
    with client_of([folder / "général", folder / "adapté.bin"], folder / "corpus") as client:
        yield client


@pytest.mark.parametrize(
    ("path", "arguments"),
    [
        ("similar?word=Boeuf&top=3", ["similar", "Boeuf", "--top", "3"]),
        ("analogy?a=homme&b=roi&c=Femme", ["analogy", "homme", "roi", "Femme"]),
        ("similarity?a=chat&b=chien", ["similarity", "chat", "chien"]),
        ("map?word=chat&top=20&clusters=3", ["map", "chat", "--top", "20", "--clusters", "3"]),
    ],
)
@pytest.mark.slow
def test_answers_are_those_of_the_command_line(client, folder, capsys, path, arguments):
    with pytest.raises(SystemExit):
        main([arguments[0], str(folder / "général"), *arguments[1:], "--json"])
    assert client.get(f"/api/{path}").json() == json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(("format", "kind"), [("svg", "image/svg+xml"), ("png", "image/png")])
@pytest.mark.slow
def test_a_picture_is_the_file_that_the_command_writes(client, folder, tmp_path, format, kind):
    with pytest.raises(SystemExit):
        main(["map", str(folder / "général"), "chat", "-o", str(tmp_path / f"carte.{format}")])
    answer = client.get(f"/api/map.{format}?word=chat")
    assert answer.headers["content-type"] == kind
    assert answer.content == (tmp_path / f"carte.{format}").read_bytes()


def test_models_are_listed_and_chosen_by_name(client):
    listed = [
        (m["name"], m["words"], m["has_counts"]) for m in client.get("/api/models").json()["models"]
    ]
    assert listed == [("général", 42, True), ("adapté.bin", 44, False)]
    assert client.get("/api/similar?word=souris").status_code == 404
    assert client.get("/api/similar?word=souris&model=adapté.bin").json()["query"] == ["souris"]


def test_a_word_has_its_frequency_or_at_least_its_rank(client):
    counted = client.get("/api/word?word=Chien").json()
    assert (counted["form"], counted["rank"], counted["count"]) == ("chien", 2, 990)
    assert counted["per_million"] == pytest.approx(1e6 * 990 / sum(range(590, 1001, 10)))
    ranked = client.get("/api/word?word=souris&model=adapté.bin").json()
    assert (ranked["rank"], ranked["count"], ranked["per_million"]) == (5, None, None)
    [best] = client.get("/api/analogy?a=homme&b=roi&c=femme&top=1&frequency=true").json()["results"]
    assert (best["word"], best["rank"], best["count"]) == ("reine", 34, 670)


def test_ranks_follow_counts_and_not_rows():
    vectors = motvec.Vectors(["le", "de", "la", "aide"], [[1]] * 4, counts=[9, 5, 5, 7])
    with client_of(vectors) as client:
        ranks = [client.get(f"/api/word?word={word}").json()["rank"] for word in vectors]
    assert ranks == [1, 3, 3, 2]


def test_an_unknown_word_gets_suggestions(client):
    refusal = client.get("/api/map?word=fromaje&exact=true")
    assert (refusal.status_code, refusal.json()["suggestions"]) == (404, ["fromage"])
    entry = client.get("/api/word?word=fromaje&exact=true").json()
    assert (entry["form"], entry["has_vector"], entry["suggestions"]) == (None, False, ["fromage"])


def test_a_word_is_mended_in_every_route(client):
    assert client.get("/api/word?word=fromaje").json()["form"] == "fromage"
    for query in (
        "similar?word=",
        "map?top=5&word=",
        "similarity?b=chat&a=",
        "analogy?b=roi&c=chat&a=",
    ):
        assert client.get(f"/api/{query}fromaje").json()["query"][0] == "fromage"
        assert client.get(f"/api/{query}fromaje&exact=true").status_code == 404


def test_an_unknown_phrase_leads_to_its_words(client):
    assert client.get("/api/word?word=Chat de la reine").json()["suggestions"] == ["chat", "reine"]


@pytest.mark.slow
def test_ngrams_give_an_unknown_word_a_vector_and_say_so(build):
    with client_of(build) as client:
        entry = client.get("/api/word?word=fromages&exact=true").json()
        drawn = client.get("/api/map?word=fromages&exact=true&top=5").json()
    assert (entry["form"], entry["has_vector"]) == (None, True)
    assert drawn["unseen"] == [{"word": "fromages", "suggestions": entry["suggestions"]}]
    assert (drawn["centre"]["word"], len(drawn["clusters"])) == ("fromages", 5)


def test_a_comparison_tells_what_each_model_makes_of_the_others_neighbours(client):
    answer = client.get("/page/compare?word=chat&top=5").json()
    ours, theirs = ({near["word"]: near for near in side["results"]} for side in answer["models"])
    assert answer["shared"] == len(ours.keys() & theirs.keys()) > 0
    for word in ours.keys() & theirs.keys():
        assert ours[word]["other_place"] == list(theirs).index(word) + 1
        assert theirs[word]["other_score"] == pytest.approx(ours[word]["score"], abs=1e-6)
    assert (theirs["souris"]["other_place"], theirs["souris"]["other_score"]) == (None, None)
    assert all(ours[word]["other_score"] < 0.4 for word in ours.keys() - theirs.keys())


def test_shift_goes_from_the_model_to_the_other(client, folder):
    found = shift(folder / "adapté.bin", folder / "général", 3)
    answer = client.get("/api/shift?model=adapté.bin&top=3").json()
    assert answer == {"results": [each._asdict() for each in found]}


def test_a_comparison_links_forms_one_to_one():
    cased = motvec.Vectors(["Paris", "Lyon", "lyon", "Nice"], [[1, n / 9] for n in range(4)])
    lower = motvec.Vectors(["paris", "nice", "lyon"], [[1, n / 9] for n in range(3)])
    with client_of({"a": cased, "b": lower}) as client:
        sides = client.get("/page/compare?word=paris").json()["models"]
    places = [[near["other_place"] for near in side["results"]] for side in sides]
    assert places == [[None, 2, 1], [3, 2]]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("similar", 422, "word: Field required"),
        ("similar?word=chat&top=1000000", 422, "top: Input should be less than or equal to 1000"),
        ("similar?word=chat&top=dix", 422, "top: Input should be a valid integer"),
        (f"similar?word={'a' * 201}", 422, "word: String should have at most 200 characters"),
        ("similar?word=%00", 404, "is not in the vocabulary"),
        ("map?word=chat&top=5&clusters=6", 422, "More clusters (6) than points (5)"),
        ("map?word=chat&top=0", 422, "top: Input should be greater than or equal to 1"),
        ("map.png?word=chat&clusters=51", 422, "clusters: Input should be less than or equal"),
        ("similar?word=chat&model=../corpus", 404, "There is: général, adapté.bin"),
    ],
)
def test_an_impossible_request_names_its_cause(client, path, status, cause):
    answer = client.get(f"/api/{path}")
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize("format", ["motvec", "fasttext-bin"])
def test_a_model_too_large_to_copy_is_not_read_once_overwritten(tmp_path, monkeypatch, format):
    monkeypatch.setattr("motvec.web.models.MAX_COPIED_BYTES", 0)
    with_ngrams().save(path := tmp_path / "model", format=format)
    with client_of(path) as client:
        with_ngrams().save(path, format=format, overwrite=True)  # by renaming, which is harmless
        assert client.get("/api/similar?word=été").status_code == 200
    os.utime(mapped := path / "vectors.npy" if path.is_dir() else path, (0, 0))
    with client_of(path) as client:
        mapped.write_bytes(b"")
        assert client.get("/api/similar?word=été").status_code == 409
        assert client.get("/health").status_code == 409


def test_one_model_without_a_corpus_says_what_it_lacks():
    with client_of(clustered.vectors()) as client:
        assert "needs two models" in client.get("/page/compare?word=chat").json()["detail"]
        assert "--corpus" in client.get("/api/examples?word=chat").json()["detail"]
        assert "needs two models" in client.get("/api/shift").json()["detail"]
        assert "--index" in client.get("/api/search?query=chat").json()["detail"]


def test_indexes_are_listed_and_searched_by_name(folder):
    saved = motvec.load_index(folder / "fiches")
    other = motvec.build_index(saved.vectors, {"seul": "Un chat."})
    with client_of(folder / "fiches", indexes=[other, other]) as client:
        listed = [tuple(each.values()) for each in client.get("/api/indexes").json()["indexes"]]
        assert listed == [("index", 1), ("index-2", 1), ("fiches", 3)]
        assert client.get("/api/similar?word=chat&model=fiches").status_code == 200
        assert client.get("/api/search?query=chat").json()["results"][0]["id"] == "seul"
        found = client.get("/api/search?query=fromage&index=fiches&top=2").json()
        assert found == {"results": [hit._asdict() for hit in saved.search("fromage", 2)]}
        assert client.get("/api/search?query=%20").json() == {"detail": "The query is empty."}
        assert "There is: index, index-2" in client.get("/api/search?query=a&index=x").text


def test_only_a_named_origin_may_read_the_answers(client):
    def allowed(client, origin):
        asking = {"access-control-request-method": "POST", "access-control-request-headers": "x-a"}
        answers = (
            client.options("/v1/embeddings", headers={"origin": origin} | asking),
            client.post("/v1/embeddings", headers={"origin": origin}),  # a refusal
            client.get("/health", headers={"origin": origin}),
        )
        return {answer.headers.get("access-control-allow-origin") for answer in answers}

    ours = "https://exemple.invalid"
    assert allowed(client, ours) == {None}
    with client_of(clustered.vectors(), origins=[as_origin("HTTPS://Exemple.invalid:443/")]) as own:
        assert allowed(own, ours) == {ours}
        assert allowed(own, "https://autre.invalid") == {None}


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]:80", 200), ("exemple.invalid", 400), ("localhost.fr:1", 400)],
)
def test_on_loopback_a_foreign_host_is_refused(client, host, status):
    assert client.get("/api/models", headers={"host": host}).status_code == status


def test_an_unknown_address_is_a_page_for_people_and_json_for_programs(client):
    page = client.get("/cartes/paris/")
    assert (page.status_code, '<a href="../../">' in page.text) == (404, True)
    assert client.get("/api/cartes").json() == {"detail": "Not Found"}


def test_beyond_loopback_any_name_is_answered():
    with client_of(clustered.vectors(), hosts=None) as client:
        assert client.get("/", headers={"host": "exemple.invalid"}).status_code == 200


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/map.svg?word=chat", "/x"])
def test_every_answer_forbids_what_is_not_the_servers_own(client, path):
    answer = client.get(path)
    assert answer.headers["content-security-policy"].startswith(
        "default-src 'none'; script-src 'self';"
    )
    assert "https://" not in answer.text


@pytest.mark.slow
def test_no_answer_holds_a_local_path(build):
    with client_of([build, build / "model"]) as client:
        for path in ("api/models", "page/scores", "api/examples?word=chat", "page/settings"):
            answer = client.get(path)
            assert answer.status_code == 200
            assert build.parent.name not in answer.text


def test_openapi_states_the_limits_and_the_shapes(client):
    described = client.get("/openapi.json").json()
    routes = "models similar analogy similarity map map.svg map.png word complete examples"
    routes += " shift indexes search"
    assert list(described["paths"]) == [*(f"/api/{route}" for route in routes.split()), "/health"]
    asked = {p["name"]: p["schema"] for p in described["paths"]["/api/map"]["get"]["parameters"]}
    assert (asked["top"]["default"], asked["top"]["maximum"]) == (200, 1000)
    point = described["components"]["schemas"]["Point"]
    assert set(point["required"]) == {"word", "x", "y", "cluster", "score"}
