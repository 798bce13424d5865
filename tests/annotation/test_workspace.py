import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from synsem import Action, InputError, Trace, formats
from synsem.annotation import Editor, Workspace, database, export, import_sentences
from synsem.annotation.agreement import Pair, agreement, still_to_adopt
from synsem.annotation.database import StorageError
from synsem.annotation.draft import facts
from synsem.annotation.exporting import action_lines
from synsem.annotation.queue import Queue
from synsem.annotation.session import Seen, Session
from synsem.transitions import Goal, System
from tests.annotation.support import EXAMPLES, by_hand, changed_lines, edit, exported, pin
from tests.formats.samples import CONLL09, PLAIN, ROLES

EXAMPLES_TEXT = "".join(map(formats.to_text, EXAMPLES))
BROKEN = "# sent_id = bad\n1\ttoo\tshort\n\n"


def statuses(desk):
    return [entry.status for entry in desk.entries()]


def test_gold_starts_accepted_and_an_edit_has_to_be_accepted_again(imported):
    session = by_hand(desk := imported(EXAMPLES, gold=True))
    assert exported(desk) == EXAMPLES_TEXT
    pin(session, 2, "dependency", 4, 5)
    assert statuses(desk) == ["accepted", "in progress", "accepted", "accepted"]
    assert "Mia baked" not in exported(desk)
    assert exported(desk, everything=True) == EXAMPLES_TEXT
    edit(session, 2, "accept")
    assert changed_lines(EXAMPLES_TEXT, exported(desk)) == [
        "5\tbread\tbread\tNOUN\tNN\t_\t4\tobj\t_\tSpaceAfter=No\t_\tARG1\tARG1"
    ]


def test_a_suggestion_is_never_exported_until_it_is_accepted(imported, assistant):
    desk = imported("Dogs bark. Cats purr.")
    session, as_imported = Session(desk, Editor(assistant)), exported(desk, everything=True)
    seen = session.open(1).parts[0].sentence
    assert seen.has_syntax and seen.predicates is not None
    pin(session, 2, "dependency", 2, 1, "nsubj")
    edit(session, 1, "flag", value="Ask\nKim")
    assert (exported(desk), exported(desk, everything=True)) == ("", as_imported)
    edit(session, 1, "accept")
    assert exported(desk) == formats.to_text(seen)


def test_a_suggestion_that_was_not_on_the_screen_cannot_be_accepted(imported, assistant):
    desk = imported(PLAIN, layers="both")
    before_the_model_loaded = Seen.of(by_hand(desk).open(1), 0)
    with pytest.raises(InputError, match="look at it"):
        Session(desk, Editor(assistant)).apply(before_the_model_loaded, {"kind": "accept"})


def test_faults_block_acceptance_even_in_gold(imported):
    cyclic = replace(EXAMPLES[1], heads=(2, 4, 4, 2, 2, 2))
    desk = imported([cyclic, EXAMPLES[0]], gold=True)
    assert statuses(desk) == ["new", "accepted"]
    with pytest.raises(InputError, match="A cycle"):
        edit(by_hand(desk), 1, "accept")


def test_undo_and_redo_restore_everything_after_a_restart(imported, workspace, assistant):
    desk = imported(EXAMPLES)
    session, history = Session(desk, Editor(assistant)), [desk.open(1)]
    for kind, fields in [
        ("pin", {"pin": ["dependency", 4, 2, "", True]}),
        ("action", {"step": 2, "action": "S-RIGHT(odd)"}),
        ("cell", {"word": 1, "column": "lemmas", "value": "a\tb"}),
        ("lock", {"word": 3}),
        ("split word", {"word": 2, "value": "en gine"}),
        ("join sentences", {}),
        ("split sentence", {"word": 4}),
        ("flag", {"value": "why?"}),
        ("clear", {}),
    ]:
        history.append(edit(session, 1, kind, **fields).entry)
        assert history[-1].parts != history[-2].parts
    session = by_hand(Workspace(workspace.path).desk("c"))
    for kind, entries in (("undo", history[-2::-1]), ("redo", history[1:])):
        for expected in entries:
            entry = edit(session, 1, kind).entry
            assert (entry.parts, entry.last) == (expected.parts, expected.last)
        with pytest.raises(InputError, match=f"nothing to {kind}"):
            edit(session, 1, kind)


def test_an_edit_that_arrives_twice_is_made_once(imported):
    session = by_hand(desk := imported(EXAMPLES))
    seen, lock = Seen.of(desk.open(1), 0), {"kind": "lock", "word": 2}
    assert session.apply(seen, lock, "edit-1") == session.apply(seen, lock, "edit-1")
    assert desk.open(1).parts[0].locked_words == {2}


def test_a_late_edit_never_lands_on_other_words(imported):
    session = by_hand(desk := imported(EXAMPLES))
    seen = Seen.of(desk.open(1), 0)
    revision = edit(session, 1, "join words", word=1).entry.revision
    with pytest.raises(InputError, match="words changed"):
        session.apply(seen._replace(revision=revision), {"kind": "lock", "word": 2})
    with pytest.raises(InputError, match="at revision"):
        session.apply(seen._replace(number=2, revision=revision), {"kind": "lock", "word": 2})


def test_the_second_of_two_tabs_keeps_its_draft_and_may_overrule(imported):
    session = by_hand(desk := imported(EXAMPLES))
    seen = Seen.of(desk.open(1), 0)
    first, second = (
        session.apply(seen, {"kind": "pin", "pin": ["dependency", 3, 1, label, True]}).entry for label in "ab"
    )
    assert (first.is_current, second.is_current) == (True, False)
    assert desk.open(1).parts[0].sentence.labels[0] == "a"
    assert desk.open(1, second.revision).parts[0].sentence.labels[0] == "b"
    assert desk.overrule(second).parts == desk.open(1).parts == second.parts
    assert edit(session, 1, "undo").entry.parts == first.parts


def test_joined_and_split_sentences_leave_the_queue_and_come_back(imported):
    session = by_hand(desk := imported(EXAMPLES, gold=True))
    stale = Seen.of(desk.open(2), 0)
    edit(session, 1, "join sentences")
    assert [row.number for row in Queue(desk).after(0, 9)] == [1, 3, 4]
    assert (Queue(desk).progress()["accepted"], desk.holder(2)) == (2, 1)
    assert exported(desk, everything=True) == EXAMPLES_TEXT
    assert not session.apply(stale, {"kind": "lock", "word": 1}).entry.is_current

    edit(session, 1, "split sentence", word=7)
    edit(session, 1, "pin", part=1, pin=["dependency", 0, 2, "", True])
    edit(session, 1, "accept")
    assert desk.open(1).status == "in progress"
    edit(session, 1, "accept", part=1)
    written = formats.read_string(exported(desk))
    assert [s.sent_id for s in written[:2]] == ["self-arc", "self-arc-part2"]
    assert list(map(facts, written)) == list(map(facts, EXAMPLES))

    for _ in range(5):
        edit(session, 1, "undo")
    assert exported(desk) == EXAMPLES_TEXT
    pin(session, 2, "dependency", 4, 5)
    with pytest.raises(InputError, match="edited since"):
        edit(session, 1, "redo")


def test_broken_sentences_are_listed_and_kept_until_the_file_is_mended(imported):
    desk = imported(PLAIN + BROKEN, gold=True)
    [row] = Queue(desk, "broken").after(0, 9)
    assert (row.number, row.note.split(": ")[0]) == (3, "file:18")
    assert (exported(desk), exported(desk, everything=True)) == (PLAIN, PLAIN + BROKEN)
    mended = PLAIN + "# sent_id = bad\n1\tfine\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    assert exported(imported(mended, gold=True)) == mended


def test_the_queue_is_filtered_searched_and_ordered_by_confidence(imported, assistant):
    session = by_hand(desk := imported(EXAMPLES))
    edit(session, 1, "accept")
    edit(session, 3, "flag", value="ÉTRANGE 100%")

    def numbers(*settings):
        return [row.number for row in Queue(desk, *settings).after(0, 9)]

    assert (numbers("to do"), numbers("flagged"), numbers("accepted")) == ([2, 4], [3], [1])
    assert [numbers("all", text) for text in ("mia", "étrange", "%", "underivable")] == [
        [2, 4],
        [3],
        [3],
        [4],
    ]
    assert list(Queue(desk).progress().values()) == [2, 0, 1, 1, 0]
    edit(session, 1, "cell", word=1, column="forms", value="Mia")
    assert numbers("all", "mia") == [1, 2, 4]
    edit(session, 1, "undo")
    queue = Queue(desk, least_sure_first=True)
    assert queue.unscored("m") == 4
    queue.score_some(assistant, "m")
    assert (queue.unscored("m"), queue.unscored("another")) == (0, 4)
    confidences = assistant.confidences(EXAMPLES)
    order = sorted(range(1, 5), key=lambda number: confidences[number - 1])
    assert numbers("all", "", True) == order
    assert [row.number for row in queue.before(order[2], 9)] == order[1::-1]


def test_annotators_do_not_see_each_others_work(imported, workspace):
    ann = imported(EXAMPLES, annotator="ann", gold=True)
    pin(by_hand(ann), 1, "dependency", 3, 1, "secret")
    edit(by_hand(ann), 2, "flag", value="secret")
    bob = workspace.desk("c", "bob")
    assert statuses(bob) == ["new"] * 4
    assert [facts(entry.parts[0].sentence) for entry in bob.entries()] == [[]] * 4
    assert not Queue(bob, "all", "secret").after(0)
    assert not any(map(facts, formats.read_string(exported(bob, everything=True))))


def test_a_blank_start_hides_the_shared_draft(imported, assistant):
    session = Session(imported(EXAMPLES), Editor(assistant, redecodes=False), starts_blank=True)
    assert facts(session.open(1).parts[0].sentence) == []
    assert facts(pin(session, 1, "dependency", 0, 4).entry.parts[0].sentence) == [
        Goal("dependency", 0, 4, "root")
    ]


def test_files_merge_by_id_and_differing_tokenisation_is_reported(imported, workspace, tmp_path):
    ann = imported(EXAMPLES, annotator="ann", gold=True)
    import_sentences(elsewhere := Workspace(tmp_path / "bob.sqlite"), "c", EXAMPLES, gold=True)
    session = by_hand(elsewhere.desk())
    pin(session, 2, "dependency", 4, 5)
    pin(session, 2, "role", 2, 5, present=False)
    edit(session, 3, "join words", word=1)
    edit(session, 4, "split sentence", word=9)
    for number, part in ((2, 0), (3, 0), (4, 0), (4, 1)):
        edit(session, number, "accept", part)
    *others, last, its_part = formats.read_string(exported(elsewhere.desk()))

    report = import_sentences(workspace, "c", [last, its_part, *others[::-1]], annotator="bob", gold=True)
    assert (report.added, report.merged) == ([], [4, 3, 2, 1])
    assert "non-projective differs: word 1 is 'A letter', not 'A'" in str(report.retokenised[1])
    bob = workspace.desk("c", "bob")
    assert exported(bob) == exported(elsewhere.desk())
    result = agreement(ann, bob)
    assert (result.compared, result.retokenised, list(result.differing)) == (2, 2, [2, 3, 4])
    assert (result.scores.las, result.role_f1) == pytest.approx((100 * 11 / 12, 100 * 14 / 15), abs=0.01)
    assert Pair(ann.open(2), bob.open(2)).differences(0)[1] == {Goal("dependency", 4, 5, "obj")}


@pytest.mark.parametrize("gold", [True, False])
def test_sentences_that_a_colleague_joined_are_not_exported_twice(imported, workspace, tmp_path, gold):
    me = imported(EXAMPLES, gold=True)
    import_sentences(elsewhere := Workspace(tmp_path / "bob.sqlite"), "c", EXAMPLES, gold=True)
    edit(session := by_hand(elsewhere.desk()), 2, "join sentences")
    joined = session.open(2).parts[0].sentence
    pin(session, 2, "dependency", 2, joined.heads.index(None) + 1, "parataxis")
    edit(session, 2, "accept")
    file = exported(elsewhere.desk())

    for _ in range(2):
        report = import_sentences(workspace, "c", formats.read_string(file), annotator="bob", gold=gold)
        assert report.merged == [1, 2, 4]
    bob = workspace.desk("c", "bob")
    assert (exported(bob, everything=True), workspace.latest()) == (file, None)
    me.adopt([bob.open(2)], "accepted")
    assert exported(me) == file

    import_sentences(workspace, "c", EXAMPLES, annotator="bob", gold=gold)
    assert (exported(bob, everything=True), len(statuses(bob))) == (EXAMPLES_TEXT, 4)
    edit(by_hand(bob), 3, "flag", value="not to be hidden by the join")
    assert import_sentences(workspace, "c", formats.read_string(file), annotator="bob").kept == [2]


def test_agreement_reads_again_only_what_was_edited(imported):
    ann, bob = (imported(EXAMPLES, annotator=name, gold=True) for name in ("ann", "bob"))
    known, progress = {}, []
    assert agreement(ann, bob, known).differing == []
    pin(by_hand(bob), 2, "dependency", 4, 5)
    edit(by_hand(bob), 2, "accept")
    assert agreement(ann, bob, known, progress.append) == agreement(ann, bob)
    assert (agreement(ann, bob).differing, len(progress)) == ([2], 1)


def test_an_export_holds_what_was_accepted_when_it_began(imported):
    session = by_hand(desk := imported(EXAMPLES, gold=True))
    pin(session, 2, "dependency", 4, 5)
    edit(session, 2, "accept")
    begun, accepted = export(desk), formats.read_string(exported(desk))
    for number in (1, 2):
        edit(session, number, "clear")
    assert list(begun.items) == accepted


def test_files_without_ids_merge_by_their_text(imported, workspace):
    imported(CONLL09, annotator="ann")
    assert import_sentences(workspace, "c", formats.read_string(CONLL09)[1:], annotator="bob").merged == [2]


def test_importing_again_never_replaces_edits_or_other_sentences(imported, workspace):
    desk = imported(EXAMPLES, gold=True)
    edited = pin(by_hand(desk), 2, "dependency", 4, 5).entry
    assert import_sentences(workspace, "c", EXAMPLES, gold=True).kept == [2]
    assert desk.open(2) == edited
    unrelated = replace(EXAMPLES[0], comments=EXAMPLES[1].comments)
    with pytest.raises(InputError, match="with other words"):
        import_sentences(workspace, "c", [*formats.read_string(ROLES), unrelated])
    assert desk.size() == 4


def test_more_prose_is_added_with_ids_of_its_own(imported):
    for text in ("Dogs bark. Yes.", "Cats purr. Yes! Yes.", "Dogs bark. Yes. Owls hoot.", "Cats purr. Yes!"):
        desk = imported(text)
    written = formats.read_string(exported(desk, everything=True))
    assert [s.text for s in written] == ["Dogs bark.", "Yes.", "Cats purr.", "Yes!", "Yes.", "Owls hoot."]
    assert [s.sent_id for s in written] == list("123456")


def test_a_revised_prose_file_adds_only_its_new_sentences(imported):
    imported("Dogs bark. Cats purr. Owls hoot.")
    desk = imported("A title. Dogs bark. Cats purr. Owls hoot.")
    texts = [entry.parts[0].sentence.text for entry in desk.entries()]
    assert texts == ["Dogs bark.", "Cats purr.", "Owls hoot.", "A title."]


@pytest.mark.parametrize("options", [{}, {"annotator": "ann"}])
def test_mending_the_last_sentence_is_a_new_version(imported, workspace, options):
    row = "# sent_id = {}\n1\tGo\tgo\tVERB\tVB\t_\t{}\troot\t_\t_\n\n".format
    before = imported(row("a", 0) + row("b", 9)).version()
    imported(row("b", 0), **options)
    desk = workspace.desk("c", "me")
    assert desk.version() != before
    assert desk.open(2).parts[0].sentence.forms == ("Go",)


def test_an_adjudicator_adopts_what_two_agree_on_but_keeps_their_own_work(imported, workspace):
    ann, bob = (imported(EXAMPLES, annotator=name, gold=True) for name in ("ann", "bob"))
    edit(by_hand(bob), 2, "cell", word=1, column="lemmas", value="other")
    edit(by_hand(bob), 2, "accept")
    edit(by_hand(me := workspace.desk("c", "me")), 3, "flag", value="mine")
    result = agreement(ann, bob)
    assert (result.differing, Pair(ann.open(2), bob.open(2)).cells(0)) == ([2], [(1, "lemmas")])
    assert me.adopt(ann.entries(still_to_adopt(me, ann, result.agreed)), "accepted") == 2
    assert statuses(me) == ["accepted", "new", "flagged", "accepted"]
    assert workspace.accepted("c", "me") == [EXAMPLES[0], EXAMPLES[3]]
    assert edit(by_hand(me), 1, "undo").entry.status == "new"


def test_exported_actions_build_the_accepted_parses(imported):
    records = [json.loads(line) for line in action_lines(imported(EXAMPLES, gold=True))]
    for record, gold in zip(records, EXAMPLES, strict=True):
        actions = tuple(map(Action.parse, record["actions"]))
        assert facts(Trace(gold, System("joint", "complete"), actions).result) == facts(gold)


def test_actions_are_exported_for_roles_that_were_accepted_beside_half_a_tree(imported):
    gold = replace(EXAMPLES[1], heads=(None, *EXAMPLES[1].heads[1:]))
    (line,) = action_lines(imported([gold], gold=True, layers="roles"))
    actions = tuple(map(Action.parse, json.loads(line)["actions"]))
    assert Trace(gold, System("semantics", "complete"), actions).result.roles == gold.roles


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as tables:
        tables.executescript(script)


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda path: path.write_text("my thesis " * 99), "not a synsem workspace"),
        (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a synsem workspace"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "format 99.*upgrade"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (lambda path: run_sql(path, "DROP TABLE imported"), "damaged"),
    ],
)
def test_a_damaged_or_newer_workspace_gives_a_clear_error_and_is_left_alone(imported, workspace, harm, cause):
    imported(EXAMPLES, gold=True)
    harm(workspace.path)
    before = workspace.path.read_bytes()
    for attempt in (workspace.accepted, lambda: import_sentences(workspace, "d", EXAMPLES)):
        with pytest.raises(StorageError, match=cause):
            attempt()
    assert workspace.path.read_bytes() == before


def test_a_damaged_sentence_is_named(imported, workspace):
    edit(by_hand(imported(EXAMPLES)), 3, "accept")
    run_sql(workspace.path, "UPDATE revision SET parts = '[{}]'")
    with pytest.raises(StorageError, match="damaged: sentence 3 of c"):
        workspace.accepted()


def test_a_locked_workspace_refuses_the_edit(imported, workspace, monkeypatch):
    session = by_hand(desk := imported(EXAMPLES))
    monkeypatch.setattr(database, "PATIENCE_S", 0)
    with closing(sqlite3.connect(workspace.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(StorageError, match="locked"):
            edit(session, 1, "accept")
    assert desk.open(1).status == "new"


def test_a_workspace_in_a_forbidden_folder_does_not_pass_for_an_empty_one(workspace, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(StorageError, match="Permission denied"):
        patch.setattr("os.stat", refuse)  # root may enter any real folder
        workspace.corpora()


def test_a_version_1_workspace_opens_whole(workspace):
    """Never regenerate the fixture: it stands for the files that people already have."""
    run_sql(workspace.path, Path(__file__).with_name("workspace-version-1.sql").read_text("utf-8"))
    assert workspace.corpora() == ["examples", "figure1"]
    assert workspace.annotators("examples") == ["ann", "me"]
    me, ann = (workspace.desk("examples", name) for name in ("me", "ann"))
    assert [(entry.number, entry.status) for entry in me.entries()] == [
        (1, "accepted"),
        (2, "flagged"),
        (3, "in progress"),
        (5, "broken"),
    ]
    [first], [second], halves = (me.open(number).parts for number in (1, 2, 3))
    assert first.pins == (Goal("dependency", 3, 2, "nmod"), Goal("role", 3, 2, "", False))
    assert (second.note, second.locked_words, second.locked_layers) == ("Who sold it?", {1}, {"roles"})
    assert list(map(str, second.actions)) == ["S-SHIFT", "M-SHIFT", "S-LEFT(csubj)"]
    assert [len(half.sentence) for half in halves] == [4, 13]
    assert me.settings() == {"redecodes": 0}
    assert [row.number for row in Queue(me, least_sure_first=True).after(0, 9)] == [3, 2, 1, 5]
    assert workspace.accepted("examples", "me")[0].labels[1] == "nmod"
    assert workspace.accepted("examples", "ann")[0].labels[1] == "compound"
    assert agreement(me, ann).scores.las == pytest.approx(100 * 5 / 6, abs=0.01)
    assert exported(me, everything=True).endswith(BROKEN)
    assert exported(workspace.desk("figure1")).startswith("1\tall\tall\t_\tDT")

    session = by_hand(me)
    assert edit(session, 2, "redo").entry.parts[0].sentence.lemmas[0] == "mia"
    assert [edit(session, 3, "undo").entry.last for _ in range(2)] == [4, 3]
    assert not me.open(1, revision=4).is_current  # a second tab's draft
    assert import_sentences(workspace, "more", EXAMPLES).added == [1, 2, 3, 4]
