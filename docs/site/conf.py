"""Configures Sphinx for ``make docs``. The pages are plain Markdown, and know nothing of Sphinx."""

import re
import sys
from pathlib import Path

from sphinx.application import Sphinx

from entrant.base.version import VERSION

sys.path.append(str(Path(__file__).parent))
from generated import write_pages

DOCS = Path(__file__).parents[1]
LINK = re.compile(r"\[([^\]]+)\]\(([^)#\s]+)\)")

project = "entrant"
release = VERSION
html_title = f"entrant {VERSION}"
html_theme = "furo"
html_copy_source = False
html_show_search_summary = False  # a page that is opened as a file may not fetch another
html_show_copyright = False
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 4
myst_enable_extensions = ["deflist"]
smartquotes = False  # which would turn the start of a flag into a dash
highlight_language = "none"
autodoc_member_order = "bysource"
python_maximum_signature_line_length = 80
toc_object_entries_show_parents = "hide"
suppress_warnings = ["misc.highlighting_failure"]  # JSON with "..." in it is still shown


def sidebar(index: str) -> str:
    """List the pages that the index links to, under its headings and in its order."""
    groups, seen = [], set()
    for section in index.split("\n## ")[1:]:
        pages = [page for _, page in LINK.findall(section) if re.fullmatch(r"\w.*\.md", page)]
        new = [page for page in dict.fromkeys(pages) if page not in seen]
        groups.append((section.partition("\n")[0], new))
        seen.update(new)
    groups.append(("Generated reference", ["generated/*/index", "generated/settings"]))
    tree = "\n```{{toctree}}\n:hidden:\n:glob:\n:caption: {}\n\n{}\n```\n"
    return "".join(tree.format(title, "\n".join(pages)) for title, pages in groups if pages)


def adapt(app: Sphinx, page: str, source: list[str]) -> None:
    """Give the index its sidebar, and unlink folders, which only a repository page can show."""
    folder = (DOCS / page).parent
    source[0] = LINK.sub(lambda link: link[1 if (folder / link[2]).is_dir() else 0], source[0])
    if page == "index":
        source[0] += sidebar(source[0])


def setup(app: Sphinx) -> None:
    write_pages(DOCS / "generated")
    app.connect("source-read", adapt)
