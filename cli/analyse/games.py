"""``entrant analyse FILE``, which reviews whole games."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from entrant.arena.games import Replay, write_games
from entrant.arena.review import (
    REVIEW,
    GameReview,
    annotated,
    played_in,
    require_annotatable,
    review_facts,
    reviewing,
)
from entrant.arena.run_folder import entry_of
from entrant.arena.views.pages.page import require_page_path, save_page
from entrant.arena.views.pages.replay_page import replay_page
from entrant.arena.views.progress import open_display
from entrant.arena.views.reviews import review_table
from entrant.arena.views.tables import fact_list
from entrant.base.errors import InputError, naming, printable
from entrant.base.limits import MAX_REVIEWED_GAMES
from entrant.base.unread import warn
from entrant.bots.analyst import Analyst
from entrant.cli.replay import chosen_replays, require_other_file, warn_of_fallbacks


def read_replays(args: Namespace) -> list[Replay]:
    """Read the games that the flags choose, and warn of those that break the rules."""
    chosen = chosen_replays(args.file, args.game)
    with naming(args.file):
        if len(chosen) > MAX_REVIEWED_GAMES:
            raise InputError(
                f"holds {len(chosen):,} games, past the limit of {MAX_REVIEWED_GAMES:,} for a "
                "review; --game N picks one"
            )
        replays, part = list(chosen), REVIEW.of(str(chosen[0].facts["game"]))
        if args.variant or args.size:
            replays = [part.restate(replay, args.variant, args.size) for replay in replays]
    for replay in replays:
        if replay.difference:
            warn(f"{args.file}: {replay.difference}")
    return replays


def review_file(args: Namespace, analyst_for: Callable[[str], Analyst]) -> None:
    path = Path(args.file)
    if args.html:
        require_page_path(args.html, path)
    replays = read_replays(args)
    game = str(replays[0].facts["game"])
    if args.out:
        require_other_file(args.out, args.file)
        with naming(str(args.out)):
            require_annotatable(game, args.out.suffix)
    warn_of_fallbacks(path)
    reviews = _review(args, replays, analyst_for(game))
    pairs = list(zip(replays, reviews, strict=True))
    try:
        _print(args, pairs)
    finally:  # the files are written even if stdout's reader, such as head, has gone
        if args.html:
            moves = [review.moves for review in reviews]
            page = replay_page(path, replays, entry=entry_of(path), reviews=moves)
            save_page(args.html, page)
            print(printable(f"wrote {args.html}"), file=sys.stderr)
        if args.out:
            write_games(args.out, [annotated(replay, review.moves) for replay, review in pairs])
            print(printable(f"wrote {args.out}"), file=sys.stderr)


def _review(args: Namespace, replays: Sequence[Replay], analyst: Analyst) -> list[GameReview]:
    games = [played_in(replay) for replay in replays]
    for number, (replay, played) in enumerate(zip(replays, games, strict=True), args.game or 1):
        if len(played.moves) != replay.facts.get("moves", len(played.moves)):
            warn(f"{args.file}: game {number} is reviewed only up to move {len(played.moves)}")
    steps = count(1)
    with (
        open_display(0, 2 * sum(len(played.moves) for played in games)) as display,
        reviewing(analyst, args.jobs, lambda: display.advance(next(steps))) as review,
    ):
        return [review(played) for played in games]


def _print(args: Namespace, pairs: Sequence[tuple[Replay, GameReview]]) -> None:
    if args.json:
        games = [
            review_facts(review, replay.facts | {"difference": replay.difference})
            for replay, review in pairs
        ]
        print(json.dumps({"games": games}))
        return
    for number, (replay, review) in enumerate(pairs):
        facts = {key: value for key, value in replay.facts.items() if key != "position"}
        print("\n" * bool(number) + fact_list(facts), review_table(review), sep="\n\n")
