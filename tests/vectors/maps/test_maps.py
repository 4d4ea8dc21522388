import io
import json
import os
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor
from sklearn.manifold import trustworthiness

import clustered
import motvec
from motvec.vectors.maps import labels, markers, svg
from motvec.vectors.maps.word_map import PNG_SCALE, render

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def crowd():
    return clustered.crowd(120)


@pytest.fixture(scope="module")
def drawn(crowd):
    return crowd.map("Centre", 120, 6)


def assert_labels_have_room(drawn):
    places = [drawn.centre, *drawn.points]
    boxes = [
        (p.x - left, p.x + right, p.y - lines * labels.LINE / 2, p.y + lines * labels.LINE / 2)
        for p, (left, right, lines) in zip(
            places, labels.boxes([p.word for p in places]), strict=True
        )
    ]
    for left, right, top, bottom in boxes:
        assert 0 <= left < right <= drawn.width + 1
        assert 0 <= top < bottom <= drawn.height
    for a, b in combinations(boxes, 2):
        assert min(a[1], b[1]) - max(a[0], b[0]) < 1 or min(a[3], b[3]) <= max(a[2], b[2])


def test_the_points_are_the_neighbours_in_order(crowd, drawn):
    assert drawn.centre.word == "centre"
    assert [(point.word, point.score) for point in drawn.points] == crowd.similar("centre", 120)


def test_clusters_are_the_groups_and_are_named_by_their_own_words(drawn):
    group_of = {cluster: words[0][:4] for cluster, words in enumerate(drawn.clusters)}
    assert sorted(group_of.values()) == [f"mot{n}" for n in range(6)]
    assert all(point.word.startswith(group_of[point.cluster]) for point in drawn.points)
    assert all(len({word[:4] for word in words}) == 1 < len(words) for words in drawn.clusters)


def test_labels_have_room_and_still_stand_by_their_like(crowd, drawn):
    assert_labels_have_room(drawn)
    rows = np.array([crowd[point.word] for point in drawn.points])
    places = np.array([(point.x, point.y) for point in drawn.points])
    assert trustworthiness(rows, places, metric="cosine") > 0.92


@pytest.mark.parametrize("row", [[1, 1], [0, 0]])
@pytest.mark.parametrize("size", [2, 3, 40])
@pytest.mark.slow
def test_equal_vectors_with_long_words_are_drawn(row, size):
    words = [f"{n}{'Wœ漢' * 30}" for n in range(size)]
    drawn = motvec.Vectors(words, [row] * size).map(words[0])
    assert (len(drawn.points), len(drawn.clusters)) == (size - 1, min(size - 1, 8))
    assert_labels_have_room(drawn)


@pytest.mark.parametrize(
    ("top", "clusters", "message"),
    [
        (5, 6, r"More clusters \(6\) than points \(5\)"),
        (200, 45, r"More clusters \(45\) than points \(41\)"),
        (1001, 8, "top must be a whole number from 1 to 1,000, not 1001"),
        (200, 0, "clusters must be a whole number from 1 to 50, not 0"),
    ],
)
def test_an_impossible_map_is_refused(top, clusters, message):
    with pytest.raises(motvec.MotvecError, match=message):
        clustered.vectors().map("chat", top, clusters)


def test_a_model_of_one_word_has_no_map():
    with pytest.raises(motvec.MotvecError, match="no other word than 'seul'"):
        motvec.Vectors(["seul"], [[1]]).map("seul")


def test_words_stay_text_in_the_svg(tmp_path):
    clustered.vectors().map("<script>", 5, 1).save(tmp_path / "carte.SVG")
    root = ElementTree.parse(tmp_path / "carte.SVG").getroot()
    kinds = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert kinds == {"svg", "title", "rect", "polygon", "text"}
    texts = {element.text for element in root.iter(f"{SVG}text")}
    assert texts > {*clustered.HOSTILE[:-1], "\ufffd[31m"}


@pytest.mark.slow
def test_the_png_has_each_mark_and_label_at_its_point(tmp_path):
    drawn = clustered.vectors().map("chat", 41, 5)
    drawn.save(tmp_path / "carte.png")
    with Image.open(tmp_path / "carte.png") as image:
        pixels = np.array(image.convert("RGB")).astype(int)
    for point in drawn.points:
        x, y = PNG_SCALE * (point.x + svg.MARGIN), PNG_SCALE * (point.y + svg.TITLE_HEIGHT)
        assert tuple(pixels[y, x]) == ImageColor.getrgb(markers.marker(point.cluster).colour)
        assert pixels[y - 10 : y + 10, x + 16 : x + 40].sum(axis=2).min() < 200


@pytest.mark.slow
def test_the_png_font_has_every_french_character():
    def ink(word):
        drawn = motvec.Vectors(["a", word], np.eye(2)).map("a")
        pixels = np.array(Image.open(io.BytesIO(render(drawn, "png"))).convert("L"))
        x, y = drawn.points[0].x + svg.MARGIN, drawn.points[0].y + svg.TITLE_HEIGHT
        return pixels[PNG_SCALE * (y - 9) : PNG_SCALE * (y + 9), PNG_SCALE * x :][:, :50].tobytes()

    characters = "éèêëàâîïôùûüÿçœŒæÉ’«»…eiouyc\U0010fffd"  # the last is drawn as a missing glyph
    assert len(set(map(ink, characters))) == len(characters)


def test_another_kind_of_file_is_refused(drawn, tmp_path):
    with pytest.raises(motvec.FileError, match=r"must end in \.svg or \.png"):
        drawn.save(tmp_path / "carte.pdf")
    assert not list(tmp_path.iterdir())


def test_no_two_clusters_look_the_same():
    looks = [(mark.colour, str(mark.corners)) for mark in map(markers.marker, range(50))]
    assert len(set(looks)) == 50
    assert [len(set(kind)) for kind in zip(*looks[:8], strict=True)] == [8, 8]


@pytest.mark.slow
def test_the_command_draws_the_same_map_on_any_number_of_threads(crowd, drawn, tmp_path):
    crowd.save(tmp_path / "model")
    drawn.save(tmp_path / "here.svg")
    command = [sys.executable, "-m", "motvec", "map", tmp_path / "model", "Centre", "--top", "120"]
    command += ["--clusters", "6", "-o", tmp_path / "there.svg"]
    alone = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run([*command, "--json"], env=alone, capture_output=True, check=True)
    assert (tmp_path / "there.svg").read_bytes() == (tmp_path / "here.svg").read_bytes()
    assert json.loads(done.stdout)["clusters"] == drawn.clusters
    assert done.stderr.decode() == "Using 'centre' for 'Centre'.\n"
