"""Follows a page of the docs as its reader would. docs/development.md has the rules.

The reader's clone is made of links to ours. Its ``.venv`` is a new one that sees our packages, and
whose stamps tell make that they are installed. All else is run as the page has it.
"""

import os
import re
import site
import subprocess
import sys
import venv
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PATIENCE = 900  # seconds: a first bundle fetches and compiles, and may wait for another test's
PROMPT = re.compile(r"(?m)^(\(Pdb\) |\w[\w ()]*> )(\S.*)$")
THINKING_TIMES = re.compile(r"(?m)( +\d+\.\d){2}$")  # the last two columns of a match's table
FIGURE = re.compile(r"\d(?!5?%\))")  # "(95%)" heads a column
NOTE = re.compile(r"<!-- test: (.*) -->\s*")
NOTES = re.compile(r"output varies|exit status \d+")


class Step(NamedTuple):
    line: int
    language: str
    text: str
    notes: list[str]
    shown: str | None = None  # the output that the page promises


def steps_of(markdown):
    steps, notes = [], []
    for token in MarkdownIt().parse(markdown):
        if token.type == "html_block" and (note := NOTE.fullmatch(token.content)):
            notes = note[1].split(", ")
            assert all(map(NOTES.fullmatch, notes)), f"line {token.map[0] + 1}: an unknown note"
        elif token.type in ("fence", "code_block"):
            line = token.map[0] + 1
            if token.info == "text":
                follows = steps and is_run(steps[-1]) and steps[-1].shown is None
                assert follows, f"line {line}: no command gives this output"
                steps[-1] = steps[-1]._replace(shown=token.content)
            else:
                steps.append(Step(line, token.info, token.content, notes))
                notes = []
    return steps


def file_name(step):
    return (named := re.match(r"# ([\w/]+\.\w+)\n", step.text)) and named[1]


def is_run(step):
    return step.language == "sh" or (step.language == "python" and not file_name(step))


def patched(text, hunk):
    """Apply the lines of a diff, which must fit in exactly one place."""
    lines = [line if line.strip() else " \n" for line in hunk.splitlines(keepends=True)]
    old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    assert text.count(old) == 1, f"the file does not hold, once:\n{old}"
    return text.replace(old, new)


def echoed(output, typed):
    """Put each typed line after its prompt, as a terminal does."""
    seen = ""
    for prompt, line in typed:
        before, found, output = output.partition(prompt)
        seen += before + found + f"{line}\n" * bool(found)
    return seen + output


def fits(shown, output, varies):
    """Whether the output is what the page shows, where ``...`` stands for any text.

    Output that varies need only have, in order, each of the shown lines that holds no figure.
    """

    def lines(text):
        return [" ".join(line.split()) for line in THINKING_TIMES.sub("", text).splitlines()]

    wanted = list(filter(None, lines(shown)))
    if varies:
        fixed = [line for line in wanted if line != "..." and not FIGURE.search(line)]
        assert fixed, "no line of this output can be compared"
        wanted = ["...", *(part for line in fixed for part in (line, "..."))]
    pattern = "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in wanted
    )
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in lines(output) if line)))


class Reader:
    """A person with a fresh clone and one shell, which keeps its folder and its variables."""

    def __init__(self, home):
        self.home, self.folder = home, home / "entrant"
        self.folder.mkdir()
        for path in ROOT.iterdir():
            if not path.name.startswith(".") and path.name not in ("dist", "runs"):
                (self.folder / path.name).symlink_to(path)
        self._make_environment(self.folder / ".venv")
        ours = str(Path(sys.executable).parent)
        others = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "PYTEST_"))}
        self.variables = others | {
            "PATH": os.pathsep.join(path for path in os.get_exec_path() if path != ours),
            "PIP_NO_BUILD_ISOLATION": "0",  # which, to pip, turns the isolation off
            "PIP_NO_INDEX": "1",
            "PYTEST_ADDOPTS": "tests/base/test_formats.py",  # a small make test
            "WORKERS": "0",
            "PYTHONUNBUFFERED": "1",  # so that stdout and stderr come in a terminal's order
            "XDG_DATA_HOME": str(home / "data"),
        }

    @staticmethod
    def _make_environment(folder):
        venv.create(folder, symlinks=True)
        [packages] = folder.glob("lib/*/site-packages")
        lines = [f"import site; site.addsitedir({path!r})" for path in site.getsitepackages()]
        (packages / "ours.pth").write_text("\n".join(lines))
        (packages / "small_entrant.py").symlink_to(Path(__file__).with_name("small_entrant.py"))
        for name, module in ("entrant", "small_entrant"), ("pip", "pip._internal.cli.main"):
            script = folder / "bin" / name
            script.write_text(
                f"#!{folder}/bin/python\nfrom {module} import main\n"
                "if __name__ == '__main__':\n    raise SystemExit(main())\n"
            )
            script.chmod(0o755)
        for extra in "install", "test", "bundle":
            (folder / f"{extra}.stamp").touch()

    def follow(self, markdown):
        for step in steps_of(markdown):
            try:
                self.take(step)
            except AssertionError as error:
                raise AssertionError(f"line {step.line}:\n{step.text}\n{error}") from None

    def take(self, step):
        if is_run(step):
            self._run_and_compare(step)
        elif name := file_name(step):
            (self.folder / name).write_text(step.text)
        elif step.language == "diff" and (edit := re.match(r"(?s)@@ (\S+) @@\n(.*)", step.text)):
            path = self.folder / edit[1]
            path.write_text(patched(path.read_text(), edit[2]))
        else:
            raise AssertionError("this block is no command, file, edit or output")

    def _run_and_compare(self, step):
        varies = "output varies" in step.notes
        status, output = self.run(step, full_size=step.shown is not None and not varies)
        wanted = [int(note.split()[-1]) for note in step.notes if note.startswith("exit")]
        assert [status] == (wanted or [0]), f"exit status {status}, after:\n{output}"
        assert step.shown is None or fits(step.shown, output, varies), f"it printed:\n{output}"

    def run(self, step, full_size):
        """Return the exit status, and all that a terminal would show."""
        commands, state = step.text, self.home / "shell-state"
        if step.language == "python":
            (self.home / "block.py").write_text(step.text)
            commands = f"python '{self.home}/block.py'"
        typed = PROMPT.findall(step.shown or "")
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", f"trap 'env -0 > \"{state}\"' EXIT\n{commands}"],
            input="".join(f"{line}\n" for _, line in typed),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.folder,
            env=self.variables | {"FULL_SIZE": "1" * full_size},
            text=True,
            timeout=PATIENCE,
        )
        self.variables = dict(each.split("=", 1) for each in state.read_text().split("\0")[:-1])
        self.folder = Path(self.variables["PWD"])
        return done.returncode, echoed(done.stdout, typed)
