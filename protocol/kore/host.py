"""Puts the host of Kaggle's submissions on Kore's line protocol.

Run as ``python -m entrant.protocol.kore.host FILE``. A reply is a JSON object. An agent that
raises ends the process with status 1; a file that is no submission, with status 2.
"""

import sys
from typing import NoReturn

from entrant.base.errors import InputError, printable
from entrant.base.variables import scratch_folder
from entrant.protocol.host.exiting import end_process
from entrant.protocol.host.streams import Stdio
from entrant.protocol.kaggle.archives import entry_file
from entrant.protocol.kaggle.folder import submission_at
from entrant.protocol.kaggle.host import SubmissionHost
from entrant.protocol.kore.lines import read_turns


class Host(SubmissionHost):
    """Takes stdin and stdout for one submission."""

    def __init__(self) -> None:
        stdio = Stdio()
        turns = (request.frame for _, request in read_turns(stdio.lines()))
        super().__init__(turns, lambda line: stdio.write([line]), end_process)

    def run(self, path: str) -> NoReturn:
        """Play for a Python file, a folder or an archive, and end the process."""
        try:
            path = entry_file(path, lambda: self.make_folder(scratch_folder()))
            submission = submission_at(path)
        except InputError as error:
            self.exit(error.status, f"entrant: {printable(str(error))}")
        self.serve(submission)


if __name__ == "__main__":
    Host().run(sys.argv[1])
