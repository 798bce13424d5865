import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synsem import formats
from synsem.errors import InputError
from synsem.sentence import Arc, Predicate, Sentence
from tests import strategies
from tests.formats.samples import CONLL08, CONLL09, CONLLX, FINNISH, PLAIN, ROLES, STANDOFF, WRITABLE, tabbed


def written(sentences, format=None):
    file = io.BytesIO()
    formats.write_stream(sentences, file, format)
    return file.getvalue().decode()


def respelled(sentence):
    """Make the writer spell the role columns itself, not copy them."""
    return replace(sentence, source=replace(sentence.source, word_lines=()))


@pytest.mark.parametrize(("format", "text"), WRITABLE)
def test_each_layout_is_recognised_and_written_back(format, text):
    sentences = formats.read_string(text)
    assert {formats.own_format(sentence) for sentence in sentences} == {format}
    assert written(sentences) == written(map(respelled, sentences)) == text
    assert not any(formats.losses(sentence, format) for sentence in sentences)


@pytest.mark.parametrize(
    ("name", "format", "predicates", "roles"),
    [
        ("en_ewt/en_ewt-up-train.conllu", "conllu", 40_482, 82_298),
        ("en_ewt/en_ewt-up-dev.conllu", "conllu", 4_977, 9_662),
        ("en_ewt/en_ewt-up-test.conllu", "conllu", 4_799, 9_419),
        ("es_ancora_2009/es_ancora-dev.conll09", "conll09", 5_247, 11_672),
        ("formats/up1_spanish/es_ancora-up-dev.conllu", "up1", 403, 824),
        ("formats/conllx_danish/danish_ddt_test.conll", "conllu", 0, 0),
        ("formats/ud_chinese/zh_gsd-ud-dev.conllu", "conllu", 0, 0),
        ("formats/ud_english/en_ewt-ud-dev.conllu", "conllu", 0, 0),
        ("formats/ud_hebrew/he_iahltwiki-ud-dev.conllu", "conllu", 0, 0),
        ("formats/finnish_propbank/fipb-ud-dev.conllu", "finnish", 324, 817),
        ("formats/up2_japanese/ja_gsd-up-dev.conllup", "up2", 185, 325),
    ],
)
def test_published_corpora(shared, name, format, predicates, roles):
    path = shared / "data" / name
    sentences = formats.read(path)
    assert sentences[0].source.format == format
    assert sum(len(s.senses) for s in sentences) == predicates
    assert sum(len(s.roles) for s in sentences) == roles
    if format in formats.WRITABLE:
        assert written(sentences).encode() == written(map(respelled, sentences)).encode() == path.read_bytes()
    else:
        assert formats.read_string(written(sentences)) == [replace(s, extra_columns={}) for s in sentences]


@given(st.lists(strategies.drafts(), min_size=1, max_size=3))
def test_any_drafts_come_back_from_conllu(sentences):
    assert formats.read_string(written(sentences)) == sentences
    assert [formats.from_text(formats.to_text(s), "conllu") for s in sentences] == sentences


@given(
    st.lists(strategies.sentences(), min_size=1, max_size=3), st.sampled_from(["conll09", "conll08", "up1"])
)
def test_trees_and_roles_come_back_from_every_layout(sentences, format):
    text = written(sentences, format)
    assert formats.read_string(text, format) == sentences
    if format != "up1" or any(sentence.predicates for sentence in sentences):
        assert formats.read_string(text) == sentences


def test_no_annotation_is_not_no_predicates():
    annotated, without_predicates, unannotated = formats.read_string(ROLES)
    assert annotated.roles == [Arc(2, 1, "ARG0"), Arc(2, 4, "ARG1"), Arc(4, 1, "ARG0")]
    assert without_predicates.predicates == ()
    assert unannotated.predicates is None


@pytest.mark.parametrize("predicates", [(), (Predicate(2, "bark.01", ((1, "ARG0"),)),)])
def test_an_unannotated_sentence_reads_back_with_its_parse(predicates):
    sentence = formats.read_string(ROLES)[2]
    text = written([sentence.with_parse(sentence.heads, sentence.labels, predicates)])
    assert formats.read_string(text)[0].predicates == predicates
    assert "no-up" not in text and "_=" not in text


def test_without_roles_gives_ten_columns():
    text = written(map(formats.without_roles, formats.read_string(ROLES)))
    assert {line.count("\t") for line in text.split("\n") if line[:1].isdigit()} == {9}
    assert "no-up" not in text and "_=" not in text


def test_an_edit_changes_only_its_cell():
    first, *rest = formats.read_string(ROLES)
    gave, swimming = first.predicates
    edited = replace(first, predicates=(gave._replace(sense="give.99"), swimming))
    assert written([edited, *rest]) == ROLES.replace("give_up.08", "give.99")


def test_a_self_role_takes_the_cell_of_v():
    sentence = formats.read_string(ROLES)[0]
    edited = replace(sentence, predicates=(sentence.predicates[0]._replace(roles=((2, "ARG1"),)),))
    cells = [line.split("\t")[11] for line in written([edited]).split("\n")[2:6]]
    assert cells == ["_", "ARG1", "C-V", "_"]


def test_a_corrected_arc_replaces_its_enhanced_copy():
    sentence = formats.read_string(PLAIN)[1]
    assert sentence.with_arcs((0, 3, 2), ("root", "case", "obl")).deps == (
        "1.1:nsubj",
        "3:case",
        "1.1:obl|2:obl",
    )
    headless = sentence.with_arcs((0, None, 1), sentence.labels)
    assert headless.with_arcs((0, 1, 1), ("root", "dep", "nmod")).deps[1] == "1:dep"


def test_a_parse_leaves_no_stale_arcs():
    sentence = formats.read_string(PLAIN)[1]
    parsed = sentence.with_parse(sentence.heads, sentence.labels, None)
    assert (parsed.deps, parsed.empty_nodes) == (("_",) * 3, ())
    parsed = formats.read_string(CONLL09)[0].with_parse((2, 0), ("OBJ", "ROOT"), ())
    assert written([parsed]).split("\n")[0].split("\t")[8:] == ["2", "_", "OBJ", "_", "_", "_"]


def test_a_parser_reads_the_predicted_columns_where_filled():
    predicted, gold_only = formats.read_string(CONLL09)
    assert predicted.parser_columns() == (("dogs", "bark"), ("_", "_"), ("NN", "NN"), ("n=p", "_"))
    assert gold_only.parser_columns() == (("yes",), ("_",), ("UH",), ("_",))
    new = ("a", "b"), ("X", "X"), ("P", "Q"), ("_", "_")
    assert predicted.with_tags(*new).parser_columns() == new
    assert predicted.with_tags(*new).xpos == ("NNS", "VBP")


@pytest.mark.parametrize("ending", ["", " _", " _ _"])
def test_a_blind_2009_file_marks_predicates(ending):
    text = tabbed(f"1 Dogs _ dog _ NNS _ _ _ _ _ _ _{ending}\n2 bark _ bark _ VBP _ _ _ _ _ _ Y{ending}\n")
    [sentence] = formats.read_string(text)
    assert sentence.predicates == (Predicate(2, "_"),)
    assert written([sentence]) == text
    [converted] = formats.read_string(written([sentence], "conllu"))
    assert (converted.predicates, converted.xpos) == (sentence.predicates, ("NNS", "VBP"))


def test_the_words_of_2008_are_the_split_forms():
    sentence = formats.read_string(CONLL08)[0]
    assert sentence.forms == ("Oslo", "-", "based", "firms", "grew")
    assert (sentence.xpos[4], sentence.parser_columns()[2][4]) == ("VBD", "VBN")
    blind = tabbed("1 Yes yes _ UH Yes yes UH\n")
    assert formats.read_string(blind)[0].predicates is None
    assert written(formats.read_string(blind)) == blind


def test_conllx_with_roles_is_written_as_conllu():
    [sentence] = formats.read_string(CONLLX)
    assert formats.own_format(replace(sentence, predicates=())) == "conllu"


def test_finnish_roles_leave_deps_and_misc():
    [sentence] = formats.read_string(FINNISH)
    assert sentence.predicates == (Predicate(2, "haukkua.1", ((1, "PBArg_0"),)),)
    assert (sentence.deps, sentence.misc) == (("2:dep", "_"), ("_", "SpaceAfter=No"))


def test_a_standoff_file_is_joined_to_its_treebank():
    [sentence] = formats.read_bytes(STANDOFF.encode(), "roles", treebank=PLAIN.encode())
    assert (sentence.text, sentence.roles) == ("Kim can't swim.", [Arc(4, 1, "A0"), Arc(4, 3, "AM-NEG")])
    assert formats.losses(sentence, "conllu") == ["UP:ARGSPANS"]
    with pytest.raises(InputError, match="no sentence with sent_id 'a'"):
        formats.read_bytes(STANDOFF.encode(), "roles", treebank=CONLLX.encode())


def test_the_name_of_an_upload_is_never_a_path(tmp_path):
    (tmp_path / "x-ud-dev.conllu").write_text(PLAIN)
    (tmp_path / "x-up-dev.conllup").write_text(STANDOFF)
    assert formats.read(tmp_path / "x-up-dev.conllup")[0].senses == {4: "swim.01"}
    with pytest.raises(InputError, match="--treebank"):
        formats.read_bytes(STANDOFF.encode(), str(tmp_path / "x-up-dev.conllup"))


def test_tabs_and_line_breaks_never_break_a_row():
    sentence = replace(Sentence.from_words(["a\tb", "c\r\nd", ""]), comments=("# text = a\nb",))
    [back] = formats.read_string(written([sentence]))
    assert (back.forms, back.text) == (("a b", "c d", "_"), "a b")


def test_text_is_spelled_from_tokens_without_the_comment():
    sentence = formats.read_string(PLAIN)[0]
    assert (sentence.sent_id, replace(sentence, comments=()).text) == ("a", "Kim can't swim.")


def test_an_error_points_at_the_line_of_its_word():
    first, second = formats.read_string(PLAIN, name="f")
    assert str(first.error("cause", 2)) == "f:5: cause"
    assert (second.error("cause").line, second.error("cause", 3).line) == (10, 15)
