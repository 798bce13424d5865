import io
import zipfile

import pytest

from synsem import InputError
from synsem.annotation import rolesets
from synsem.annotation.rolesets import read_rolesets

BAKE = """<!DOCTYPE frameset SYSTEM "frameset.dtd">
<frameset><predicate lemma="bake"><roleset id="bake_off.02" name="compete  with ovens">
<aliases><alias pos="n">baking</alias></aliases>
<roles><role n="0" f="pag" descr="baker"/><role n="m" f="loc" descr="the tent"/></roles>
</roleset></predicate></frameset>"""


def zipped(text, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        archive.writestr("frames/bake.xml", text)
        archive.writestr("__MACOSX/frames/._bake.xml", "\0")
    return file


def test_a_folder_and_a_zip_read_alike(tmp_path):
    (tmp_path / "bake.xml").write_text(BAKE)
    (tmp_path / "frameset.dtd").write_text("this is never read")
    for source in (tmp_path, zipped(BAKE)):
        found = read_rolesets(source, "frames")
        assert found.of("Baking") == found.of("bake") == found.of("bake_off")
        assert found.of("bake") == [
            ("bake_off.02", "compete with ovens", {"0": "baker", "M-LOC": "the tent"})
        ]


@pytest.mark.parametrize(("name", "size"), [("frames-3.1.zip", 10_687), ("frames-3.4-excerpt.zip", None)])
def test_both_schemas(shared, name, size):
    found = read_rolesets(shared / "data/propbank_frames" / name, name)
    assert size in (None, len(found))
    assert found.by_sense["take.01"].roles["1"] == "thing taken"
    assert "marry.01" in [roleset.sense for roleset in found.of("marriage")]


@pytest.mark.parametrize(
    "declaration", ['<!ENTITY e "text">', '<!ENTITY e SYSTEM "notes.txt">', '<!ENTITY % e "">']
)
def test_entities_are_refused(declaration):
    with pytest.raises(InputError, match=r"bake\.xml:1: .*entities"):
        read_rolesets(zipped(f"<!DOCTYPE frameset [{declaration}]><frameset>&e;</frameset>"), "frames")


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(rolesets, "MAX_UNPACKED", 2**20)
    with pytest.raises(InputError, match="limit of 1 MB unpacked"):
        read_rolesets(zipped(BAKE + " " * 2**20), "frames")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (io.BytesIO(b"plain text"), "not a zip"),
        (zipped("<frameset>"), "not well-formed"),
        (zipped("<other/>"), "no PropBank frame files"),
        (zipped(BAKE, zipfile.ZIP_BZIP2), "deflated"),
    ],
)
def test_other_files_get_a_message(file, cause):
    with pytest.raises(InputError, match=cause):
        read_rolesets(file, "frames")
