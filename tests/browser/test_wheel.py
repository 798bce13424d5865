"""The built wheel, installed away from the checkout, has the model, the samples and every page."""

import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


def test_the_installed_wheel_parses_and_shows_every_page(tmp_path, monkeypatch, start_server, new_page):
    def python(*arguments, **options):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(
            command, cwd=tmp_path, check=True, capture_output=True, text=True, **options
        ).stdout

    python("-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index", ROOT)
    python(
        "-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", *tmp_path.glob("synsem-*.whl")
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert python("-c", "import synsem; print(synsem.__file__)").startswith(str(tmp_path))
    assert "sell.01" in python("site/bin/synsem", "parse", "-", input="She sold it.")

    page = new_page(start_server())
    page.goto("/?corpus=english&follow=model")
    expect(page.locator("[data-steps]")).to_contain_text("%")
    for script in sorted((ROOT / "pages").glob("*.py")):
        name = script.stem.partition("_")[2]
        page.goto(f"/{name}")
        expect(page).to_have_title(f"{name} · synsem")
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        expect(page.get_by_test_id("stException")).to_have_count(0)
