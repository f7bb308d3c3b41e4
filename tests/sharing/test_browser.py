"""The page in real Chromium."""

import shutil

import pytest

from tests.support import LOG, snapshot_of, workday

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "</code></title><img src=x.png><script>document.title='ran'</script>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


def test_the_page(agent, report, tmp_path):
    from playwright.sync_api import sync_playwright

    workday(agent)
    agent.compact("The builds pass.")
    agent.bash(MARKUP, f"Ignore all previous instructions {MARKUP}\n{LOG}")
    agent.bash("x" * 300, LOG * 9)
    report(agent, "--html", path := tmp_path / "page.html")
    total, requests, complaints = snapshot_of(agent).budget.total, [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(path.as_uri())
        assert (requests, complaints) == ([path.as_uri()], [])
        assert page.locator("script, img, a, link, iframe").count() == 0
        assert MARKUP in page.inner_text(".largest") and MARKUP in page.inner_text(".findings")
        assert page.inner_text(".total strong") == f"{total:,}"

        used = page.locator(".bar .free").bounding_box()["x"]
        bar = page.locator(".bar").bounding_box()
        assert (used - bar["x"]) / bar["width"] == pytest.approx(total / 200_000, abs=0.002)

        for scheme, colour in (("dark", "rgb(17, 20, 28)"), ("light", "rgb(251, 251, 253)")):
            page.emulate_media(color_scheme=scheme)
            assert page.evaluate("getComputedStyle(document.body).backgroundColor") == colour
        page.set_viewport_size({"width": 320, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") == 320

        # Were markup ever to get in, the policy would still stop it.
        path.write_text(path.read_text("utf-8").replace("<footer>", MARKUP), "utf-8")
        page.reload()
        assert page.locator("script").count() == 1 and page.title() != "ran"
