import pytest

from motvec.errors import FileError
from motvec.files.folders import (
    MANIFEST,
    claim,
    kind_of,
    read_manifest,
    within_build,
    write_manifest,
)


def enter(folder, kind="corpus", overwrite=False):
    with claim(folder, kind, overwrite=overwrite) as manifest:
        return manifest


def test_a_folder_is_unfinished_until_its_manifest_has_content(tmp_path):
    assert enter(tmp_path) is None
    with pytest.raises(FileError, match="unfinished"):
        read_manifest(tmp_path, "corpus")
    write_manifest(tmp_path, "corpus", {"mot": "été"})
    assert enter(tmp_path)["mot"] == read_manifest(tmp_path, "corpus")["mot"] == "été"


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"format": 3}', b'{"format": "a-b"}'])
def test_a_strangers_manifest_is_left_alone(tmp_path, content):
    (tmp_path / MANIFEST).write_bytes(content)
    assert kind_of(tmp_path) is None
    with pytest.raises(FileError, match="holds other files"):
        enter(tmp_path)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [content]


def test_a_folder_in_use_is_refused_with_what_it_holds(tmp_path):
    (tmp_path / "modèle").mkdir()
    write_manifest(tmp_path / "modèle", "model", {})
    with pytest.raises(FileError, match=r"not a motvec corpus, .* such as 'modèle'"):
        enter(tmp_path)


def test_a_model_never_becomes_a_corpus(tmp_path):
    write_manifest(tmp_path, "model", {})
    with pytest.raises(FileError, match="holds a motvec model, not a corpus"):
        enter(tmp_path, overwrite=True)
    assert read_manifest(tmp_path, "model")["complete"]


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(FileError, match="this is a file"):
        enter(tmp_path / "notes", overwrite=True)


def test_a_newer_format_is_refused(tmp_path):
    write_manifest(tmp_path, "corpus", {"version": 99})
    with pytest.raises(FileError, match=r"version 99.*Upgrade"):
        read_manifest(tmp_path, "corpus")


def test_one_writer_at_a_time(tmp_path):
    with claim(tmp_path, "corpus", overwrite=False), pytest.raises(FileError, match="another"):
        enter(tmp_path)
    assert enter(tmp_path) is None


@pytest.mark.parametrize("has_work", [False, True])
def test_a_failure_keeps_a_new_folder_only_if_it_holds_work(tmp_path, has_work):
    folder = tmp_path / "new"

    def interrupted():
        with claim(folder, "corpus", overwrite=False):
            if has_work:
                (folder / "cache").mkdir()
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert folder.exists() is has_work


def test_a_build_stands_for_its_parts(tmp_path):
    assert within_build(tmp_path, "model") == tmp_path
    write_manifest(tmp_path, "build", {})
    (tmp_path / "model").mkdir()
    assert within_build(tmp_path, "model") == tmp_path / "model"
