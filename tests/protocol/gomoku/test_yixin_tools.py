"""The hash table's file, and the database commands that are taken quietly."""

import re

import pytest
from gomoku_games import MIDGAME, Manager, board_command

from entrant.protocol.host.handler import Urgency

DATABASE = [
    "yxquerydatabaseallt\n7,7\ndone",
    "yxquerydatabaseall\ndone",
    "yxquerydatabaseone\n7,7\ndone",
    "yxquerydatabasetext\n7,7\ndone",
    "yxdeletedatabaseone\n7,7\n8,8\ndone",
    "yxdeletedatabaseall wlinsteprecursive 30\n7,7\ndone",
    "yxsetbestmovedatabase\n7,7\ndone\nyxclearbestmovedatabase\n7,7\ndone",
    "yxedittvddatabase 2 -1 50 0\n7,7\ndone",
    "yxeditlabeldatabase 6,7 end\n7,7\ndone",
    'yxedittextdatabase ""done',
    'yxedittextdatabase "a \\"b\\" c\\\\"7,7\n8,8\ndone',
    'yxedittextdatabase "two lines, and the\nend\ndone\n\nyxstop\n"7,7\ndone',
    "yxsetdatabase\nmy games.db\nyxsavedatabase\nyxdbcheck\nyxdbfix",
    "yxdbtopos\nend\nyxdbtotxt\nboard\nyxdbtotxtall\nc.txt\nyxtxttodb\nd.txt",
    "yxlibtodb\na.lib\nyxdbmerge\nb.db\nyxdbsplit\nc.db",
]


@pytest.mark.parametrize("lines", DATABASE, ids=lambda text: text.split()[0])
def test_a_database_command_takes_its_arguments_and_says_nothing(lines):
    manager = Manager("yxshowinfo", "start 15")
    assert manager.say(lines, "begin") == ["7,7"] and len(manager.messages) == 1
    urgencies = [manager.server.urgency(line) for line in [*lines.split("\n"), "end"]]
    assert urgencies.pop() is Urgency.QUIT and set(urgencies) == {Urgency.NONE}


def test_one_query_after_a_search_has_the_fork_wipe_its_marks():
    manager = Manager("info show_detail 3", "yxshowinfo", "start 15", board_command(MIDGAME))
    manager.say(DATABASE[0], DATABASE[0])
    assert manager.messages == ["DATABASE DONE"]


def test_the_toolbars_tools_answer_with_messages():
    manager = Manager("yxshowinfo", "start 15", "yxboard", "0,1,2", "done")
    assert manager.say("traceboard", "tracesearch", "reloadconfig config.toml") == []
    assert manager.messages[0].endswith("white to move: B15") and len(manager.messages) == 3


def nodes_to_depth(manager):
    manager.say("info max_node -1", "info max_depth 10", "start 15", board_command(MIDGAME))
    return int(re.search(r"nodes (\d+)", manager.messages[-1])[1])


def usage(manager):
    manager.say("yxshowhashusage")
    return float(re.fullmatch(r"hash usage ([\d.]+)% of \d+ MB", manager.messages[0])[1])


@pytest.fixture
def saved(tmp_path):
    manager = Manager("yxshowinfo", "start 15")
    assert usage(manager) == 0
    nodes, path = nodes_to_depth(manager), tmp_path / "My Table.bin"
    assert manager.say("yxhashdump", str(path)) == [] and str(path) in manager.messages[0]
    return path, nodes, usage(manager)


def test_a_saved_table_spares_work_in_a_table_of_another_size(saved):
    path, nodes, used = saved
    manager = Manager("yxshowinfo", "start 15", "info hash_size 2048")
    assert manager.say(f"yxhashload {path}") == [] and used > 0
    assert usage(manager) == pytest.approx(used / 2, abs=0.02)
    assert nodes_to_depth(manager) < nodes
    manager.say("yxhashclear")
    assert usage(manager) == 0


def test_a_damaged_file_is_refused_and_changes_nothing(saved):
    path, manager = saved[0], Manager("yxshowinfo", "start 15")
    good = path.read_bytes()
    for content, cause in [
        (b"", "not a hash file"),
        (good[:-1], "cut short"),
        (good[:18], "first line is incomplete"),
        (good + b"x", "checksum is wrong"),
        (good[:-3] + bytes([good[-3] ^ 1]) + good[-2:], "checksum is wrong"),
        (good.replace(b"hash 1", b"hash 2", 1), "version '2'; this release reads version 1"),
        (good.replace(b"gomoku", b"hive", 1), "is for 'hive'"),
    ]:
        path.write_bytes(content)
        (reply,) = manager.say("yxhashload", str(path))
        assert reply.startswith(f"ERROR {path}: ") and cause in reply and usage(manager) == 0


def test_files_that_cannot_be_had(tmp_path):
    for config, command, cause in [
        ({}, f"yxhashload\n{tmp_path}/absent", "cannot read"),
        ({}, f"yxhashdump\n{tmp_path}/no/folder", "cannot write"),
        ({"for_client": True}, f"yxhashdump\n{tmp_path}/table", "on a socket"),
        ({"bot": "random"}, f"yxhashdump\n{tmp_path}/table", "no hash table"),
    ]:
        (reply,) = Manager("start 15", **config).say(command)
        assert reply.startswith("ERROR ") and cause in reply
    assert not list(tmp_path.iterdir())
