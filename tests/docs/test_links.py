"""Every link in the Markdown leads somewhere, as a repository page would follow it."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
MANUAL = sorted(set(DOCS.rglob("*.md")) - set(DOCS.glob("generated/**/*.md")))


@cache
def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors_of(page):
    """GitHub drops a heading's punctuation, and numbers the headings that repeat."""
    seen = Counter()
    for token, title in pairwise(tokens_of(page)):
        if token.type == "heading_open":
            text = "".join(child.content for child in title.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def links_of(page):
    """Yield the text, the file and the anchor of each link or picture inside the repository."""
    for child in (child for token in tokens_of(page) for child in token.children or ()):
        link = child.attrs.get("href") or child.attrs.get("src")
        if link and not (url := urlsplit(link)).scheme:
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            yield link, target, unquote(url.fragment)


def broken_links(page):
    return [
        link
        for link, target, anchor in links_of(page)
        if not target.exists()
        or target.is_relative_to(DOCS / "generated")
        or (anchor and target.suffix == ".md" and anchor not in anchors_of(target))
    ]


def test_no_link_or_anchor_is_broken():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("examples/**/*.md"), *MANUAL]
    assert [f"{page.relative_to(ROOT)}: {x}" for page in pages for x in broken_links(page)] == []


def test_broken_links_would_be_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `--strict` flag\n[a](#the---strict-flag) [b](page.md#strict) `[c](code.md)`\n\n"
        "| ![d](none.png) | [e](https://example.org) |\n|---|---|\n"
    )
    assert broken_links(page) == ["page.md#strict", "none.png"]


def test_the_index_lists_every_page():
    """The site's sidebar is made from the index."""
    listed = {target for _, target, _ in links_of(DOCS / "index.md")} | {DOCS / "index.md"}
    assert [str(page.relative_to(DOCS)) for page in MANUAL if page.resolve() not in listed] == []


def test_the_pages_that_the_code_names_exist():
    folders = [path for path in ROOT.iterdir() if path.name[0] != "." and path.name != "runs"]
    sources = [path for folder in folders for path in folder.rglob("*.py*")]
    named = {
        page
        for path in sources
        if path.suffix in (".py", ".pyx", ".pyi")
        for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8"))
    }
    assert named and [page for page in named if not (ROOT / page).exists()] == []
