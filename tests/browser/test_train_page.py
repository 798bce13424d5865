import os
import signal
from dataclasses import replace

from playwright.sync_api import expect

from synsem import Parser, formats
from synsem.annotation import Workspace
from synsem.annotation.importing import import_sentences
from synsem.training.background import Runs
from tests.toys import toy_corpus


def test_fine_tune_on_accepted_sentences_and_parse_with_the_result(start_server, new_page, toy_model):
    start = toy_model(preset="default")
    weights = (start / "weights.safetensors").read_bytes()
    server = start_server("--model", start)
    page = new_page(server)
    page.goto("/Train")
    expect(page.get_by_text("No accepted sentences yet")).to_be_visible()

    accepted = [
        replace(s, labels=tuple(label.replace("obj", "patient") for label in s.labels))
        for s in toy_corpus(30)
    ]
    import_sentences(Workspace(server.data / "workspace.sqlite"), "toy", accepted, gold=True)
    page.reload()
    page.get_by_role("button", name="Fine-tune", exact=True).dblclick()
    expect(page.get_by_role("heading", name="toy-tuned")).to_be_visible()
    server.kill()
    server.start()
    page.reload()

    page.get_by_role("button", name="Use this model").click()
    expect(page.get_by_role("button", name="In use on every page")).to_be_visible()
    expect(page.get_by_test_id("stMetric").first).to_contain_text("→ 100.0")
    expect(page.get_by_text("obj → patient")).to_be_visible()
    assert list(Runs(server.data).all()) == ["toy-tuned"]
    assert (start / "weights.safetensors").read_bytes() == weights

    page.goto("/?text=Ann+found+the+song")
    expect(page.locator('g.arc[data-dependent="4"][data-label="patient"]').first).to_be_attached()


def test_train_stop_and_resume_after_a_kill(start_server, new_page, tmp_path):
    formats.write(toy_corpus(20), tmp_path / "toy.conllu")
    server = start_server(tmp_path / "toy.conllu")
    page = new_page(server)
    page.goto("/Train?new=scratch")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_text("You stopped this run")).to_be_visible()

    run = Runs(server.data).all()["toy-default"]
    try:
        page.get_by_role("button", name="Resume").click()
        expect(page.get_by_text("Best epoch")).to_be_visible()
        expect(page.locator(".scatterlayer")).to_have_count(2)
        os.kill(run.progress().pid, signal.SIGKILL)
        expect(page.get_by_text("This run was cut off after epoch")).to_be_visible()
        expect(page.get_by_role("button", name="Resume")).to_be_visible()
        expect(page.get_by_role("button", name="Use this model")).to_have_count(0)
    finally:
        run.stop()


def test_a_new_model_is_trained_on_accepted_sentences(start_server, new_page):
    server = start_server()
    import_sentences(Workspace(server.data / "workspace.sqlite"), "toy", toy_corpus(20), gold=True)
    page = new_page(server)
    page.goto("/Train?new=scratch")
    page.get_by_text("Use my accepted sentences").click()
    expect(page.get_by_text("toy (20)")).to_be_visible()
    page.get_by_role("spinbutton", name="Members").fill("3")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("heading", name="toy-default")).to_be_visible()
    run = Runs(server.data).all()["toy-default"]
    run.stop()
    assert (run.plan().sentences + run.plan().dev_sentences, run.plan().start) == (20, None)
    assert run.plan().options["members"] == 3


def test_an_ensemble_is_fine_tuned_scored_as_a_whole_and_offered(start_server, new_page, toy_model):
    server = start_server("--model", toy_model(members=2, epochs=2))
    import_sentences(Workspace(server.data / "workspace.sqlite"), "toy", toy_corpus(12), gold=True)
    page = new_page(server)
    page.goto("/Train")
    page.get_by_role("button", name="Fine-tune", exact=True).click()
    page.get_by_role("button", name="Use this model").click()
    expect(page.get_by_role("button", name="In use on every page")).to_be_visible()
    expect(page.get_by_text("The 2 members together, before and after")).to_be_visible()
    whole = Parser.load(server.data / "models" / "toy-tuned").about["dev"]
    expect(page.get_by_test_id("stMetric").first).to_contain_text(f"→ {whole['LAS']:.1f}")


def test_a_guest_cannot_train(start_server, new_page):
    page = new_page(start_server("--guests"))
    page.goto("/Train?new=scratch")
    expect(page.get_by_text("Only the owner of this server can train")).to_be_visible()
    expect(page.get_by_role("button", name="Train", exact=True)).to_have_count(0)
