"""``python -m entrant.cli``, which is how a match starts our own engines."""

import sys

from entrant.cli.start import main

sys.exit(main())
