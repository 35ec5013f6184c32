"""Stated limits on input, all far above real use. docs/commands.md lists them."""

MAX_LINE_BYTES = 1 << 20
MAX_FILE_BYTES = 64 << 20
MAX_RECORD_BYTES = 2 << 30  # for a record whose start says that its game is very long
MAX_NET_BYTES = 1 << 30
MAX_JSON_NET_WEIGHTS = 24_000_000  # at 16 bits and in base64, they fit MAX_FILE_BYTES
MAX_MODEL_VALUES = 1_000_000  # in JSON, where a whole tensor is one
MAX_SETTINGS_VALUES = 10_000_000  # in other JSON that users write or keep, such as a team
MAX_TEAM_LINES = 3_000_000
MAX_XML_TAGS = 100_000
MAX_XML_DEPTH = 100
MAX_GAME_PLIES = 20_000
MAX_FILE_GAMES = 1_000_000  # SGF counts each variation as one, and a list each of its lines
MAX_COMMENT_CHARS = 100_000  # on one move
MAX_NESTING = 2_000  # of a record's variations or elements
MAX_MOVE_CHARS = 40  # in a game that gives only its rules
MAX_MATCH_GAMES = 1_000_000
MAX_PROFILES = 10_000
MAX_SECONDS = 366 * 24 * 3600.0
MAX_JOBS = 1024
MAX_THREADS = 256
MAX_HASH_MB = 16_384
MAX_UNPACKED_BYTES = 4 << 30
MAX_ARCHIVE_FILES = 100_000
MAX_SENT_BYTES = 2 << 30  # to a cluster's workers, for one player
MAX_SENT_FILES = 20_000
MAX_WORKER_CACHE_BYTES = 8 << 30
