"""Chromium for the tests of pages. Each test also fails on a script error or any request."""

import shutil

import pytest

QUIET = ["gpu", "quic", "background-networking", "component-update", "sync"]


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra browser")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        flags = ["--no-first-run", *(f"--disable-{each}" for each in QUIET)]
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)  # where a fetch that the page's policy blocks shows
    page.on("request", lambda each: each.is_navigation_request() or faults.append(each.url))
    yield page
    assert (faults, page.locator("img").count(), page.title() == "hacked") == ([], 0, False)
    page.close()
