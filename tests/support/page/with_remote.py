"""Serves an empty board, with the board in the file that is named as that of the host `lab`."""

import sys
import time
from argparse import Namespace

from agent_board.board.language import Words
from agent_board.board.listing import listing_of, no_details
from agent_board.board.live.actions import LiveBoard
from agent_board.board.live.updates import Services
from agent_board.board.reader import Reading
from agent_board.board.replies.sending import Replies
from agent_board.board.store.settings import locate
from agent_board.cli.commands.serve import serve
from agent_board.hooks.agents.shared import past

words = Words("en", "live", "page")


async def feed():
    listing = listing_of(Reading(locate(sys.argv[1]), words, lambda _: {}, time.time()).writer)
    for listed in (listing["needs"], *listing["shelves"].values()):
        for each in listed:
            each.update(no_details(), host="lab", key=each["key"])
    yield listing


around = Services(Replies(locate(), {}, words), lambda _: {}, str, print, past, feeds=[feed()])
serve(LiveBoard(locate(), words, around), Namespace(port=0, no_open=True))
