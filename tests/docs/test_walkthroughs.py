"""Every command and code block of the README and the tutorials runs, and prints what is shown."""

import shutil
from importlib.util import find_spec

import pytest
from walkthrough import ROOT, Reader, fits, patched

pytestmark = pytest.mark.posix

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/tutorials/*.md"))]
CAN_BUNDLE = find_spec("ziglang") and shutil.which("micromamba")


def marked(page):
    marks = [pytest.mark.slow]
    if "\nentrant bundle " in page.read_text("utf-8"):
        reason = "needs the extra bundle, and micromamba"
        marks = [pytest.mark.bundle, pytest.mark.skipif(not CAN_BUNDLE, reason=reason)]
    return pytest.param(page, marks=marks, id=page.name)


@pytest.mark.parametrize("page", [marked(page) for page in PAGES])
def test_a_reader_can_follow_the_page(page, tmp_path):
    Reader(tmp_path).follow(page.read_text("utf-8"))


@pytest.mark.parametrize(
    ("markdown", "complaint"),
    [
        ("```rust\nfn main() {}\n```", "no command, file, edit or output"),
        ("Try:\n\n    entrant games\n", "no command, file, edit or output"),
        ("```text\nhello\n```", "no command gives this output"),
        ("```sh\nfalse\ntrue\n```", "exit status 1"),
        ("<!-- test: exit status 1 -->\n```sh\ntrue\n```", "exit status 0"),
        ("<!-- test: skip -->\n```sh\nfalse\n```", "an unknown note"),
        ("```sh\necho 1\n```\n```text\n2\n```", "it printed:\n1"),
        ("<!-- test: output varies -->\n```sh\necho 1\n```\n```text\n1\n```", "can be compared"),
        ("```sh\n.venv/bin/entrant serve\n```", "how to make entrant serve small"),
    ],
)
def test_a_block_that_is_wrong_or_cannot_be_run_fails(markdown, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        Reader(tmp_path).follow(markdown)


def test_output_is_compared_whole_unless_it_varies():
    assert fits("a  1\n...\nin .../b.py", "a 1\nmore\nin /home/b.py\n", varies=False)
    assert not fits("a 1", "a 1\nmore\n", varies=False)
    assert fits("name wins\nnew 3", "game 1\nname  wins\nnew 7\n", varies=True)
    assert not fits("name wins\nnew 3", "name losses\nnew 3\n", varies=True)


def test_an_edit_must_fit_the_file():
    assert patched("a\n\nb\nc\n", " a\n\n-b\n+d\n") == "a\n\nd\nc\n"
    with pytest.raises(AssertionError, match="does not hold"):
        patched("a\n", "-b\n+d\n")
