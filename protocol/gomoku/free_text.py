"""The lines in which Yixin-Board sends what a user has typed: a file's name, or a comment."""

import re

FILE_COMMANDS = (
    *("yxhashdump", "yxhashload", "yxsetdatabase", "yxdbmerge", "yxdbsplit", "yxdbtopos"),
    *("yxdbtotxt", "yxdbtotxtall", "yxtxttodb", "yxlibtodb", "yxdbtolib"),
)
COMMENT_COMMAND = "yxedittextdatabase"
MAX_COMMENT_LINES = 65_536  # which is the most bytes that the GUI sends
_UP_TO_A_QUOTE = re.compile(r'(?:[^"\\]|\\.)*+"')


class FreeText:
    """Follows the input, so that no such line is taken for a command, even if it reads ``end``."""

    def __init__(self) -> None:
        self._file_command: str | None = None
        self._comment_lines = 0  # that may yet come, while a comment is open

    def command_in(self, line: str) -> str:
        """Return the command that this line completes, or "" if there is none yet.

        A file's name joins its command. A comment is left out, and so is the point that the GUI
        writes straight after it.
        """
        word, *rest = line.split(None, 1) or [""]
        name, arguments = word.lower(), "".join(rest)
        if self._file_command:
            if not line:
                return ""
            line, self._file_command = f"{self._file_command} {line}", None
        elif self._comment_lines:
            return self._after_comment(line)
        elif name == COMMENT_COMMAND and arguments.startswith('"'):
            self._comment_lines = MAX_COMMENT_LINES
            return self._after_comment(arguments[1:])
        elif name in FILE_COMMANDS and not arguments:
            self._file_command = name
            return ""
        return line

    def _after_comment(self, text: str) -> str:
        if not (comment := _UP_TO_A_QUOTE.match(text)):
            self._comment_lines -= 1
            return ""
        self._comment_lines = 0
        return "" if text[comment.end() :].strip().lower() == "done" else COMMENT_COMMAND
