import json
import pickle
import socket
import struct
from xml.etree import ElementTree

import pytest
from engine_process import PATIENCE
from nero_games import command, frame, new_team, weights
from processes import start, wait_until

from entrant.base.errors import InputError
from entrant.bots.nero.scene import Scene
from entrant.bots.nero.team_file import save_team
from entrant.engines.nero.rules import BLUE, RED, RULES
from entrant.protocol.nero.frames import Command, FrameSplitter, parse_frame
from entrant.protocol.nero.session import Session
from entrant.protocol.nero.team_folder import TeamFolder


def messages(*pieces):
    splitter = FrameSplitter()
    return [m for piece in pieces for each in splitter.feed(piece) for m in parse_frame(each)]


def test_frames_are_read_wherever_they_are_split():
    data = b"".join(
        [
            command("save1", "/teams/équipe née.json"),
            command("load1", "A &amp; B &lt;2&gt;"),
            frame(command("pause")[4:] + b"\r\n"),
            frame(b"(S'load2 /caf\\xc3\\xa9'\np1\ntp2\n."),
            weights(approach_flag=100.0, stand_ground=-50.0),
            *(frame(pickle.dumps(("HP 5",), protocol)) for protocol in (0, 2, 5)),
        ]
    )
    expected = [
        Command("save1", "/teams/équipe née.json"),
        Command("load1", "A & B <2>"),
        Command("pause", ""),
        Command("load2", "/café", True),
        {"approach_flag": 1, "stand_ground": -0.5},
        *[Command("HP", "5", True)] * 3,
    ]
    for at in range(len(data)):
        assert messages(data[:at], data[at:]) == expected
    assert messages(*(bytes([byte]) for byte in data)) == expected


def test_the_real_windows_frames_are_read_wherever_they_are_split(nero_data):
    data = b"".join(
        (nero_data / "socket" / f"window-{n}.bin").read_bytes() for n in ("non-ascii", "to-server")
    )
    found = messages(data)
    assert (len(found), found[0].argument, found[-1]["avoid_fire"]) == (
        9,
        "/teams/équipe.json",
        0.3,
    )
    assert all(messages(data[:at], data[at:]) == found for at in range(len(data)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (frame(b'<!DOCTYPE m [<!ENTITY a "b">]><message>&a;</message>'), "entities"),
        (frame(b"<message><a></message>"), "not valid XML"),
        (frame(pickle.dumps(print)), "pickle of one string"),
        (frame(pickle.dumps(("a", "b"))), "pickle of one string"),
        (frame(b""), "pickle of one string"),
        (weights(hit_target="nan"), "not a reward weight"),
        (command("save1", "команда.json"), "cannot send that path"),
        (b"\xff" * 4, "over the 65536"),
    ],
)
def test_a_bad_frame_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        messages(data)


@pytest.fixture
def session(tmp_path):
    (tmp_path / "teams").mkdir()
    told = []
    made = Session(Scene(), 2015, TeamFolder(str(tmp_path / "teams")), 1, told.append)
    made.told = told
    return made


def obey(session, *lines, panel=False):
    for line in lines:
        session.obey(Command(*line.partition(" ")[::2], panel))


def test_settings_made_first_apply_to_the_team_deployed_later(session):
    session.obey({"stand_ground": 1})
    obey(session, "spawn1 100,700", "LT 50", "EE 0", "turret 9,9", "dance")
    assert not session.busy
    obey(session, "qlearning")
    for _ in range(51):
        session.tick()
    world, team = session.environment.world, session.environment.teams[BLUE]
    assert (session.busy, team.agents[0].learner.epsilon, len(world.units(RED))) == (True, 0, 1)
    assert all(unit.y > 600 for unit in world.units(BLUE))
    genomes = [ElementTree.fromstring(each[4:])[0] for each in session.outbox]
    assert [genome.get("timeAlive") for genome in genomes] == ["50"] * 50
    assert max(float(genome.get("fitness")) for genome in genomes) > 0.5
    assert len(genomes[0].findall("rawFitness/entry")) == 6


@pytest.mark.posix
def test_files_stay_in_their_folder_and_only_teams_are_overwritten(session, tmp_path):
    save_team(str(tmp_path / "outside.json"), new_team())
    (tmp_path / "teams" / "link.json").symlink_to(tmp_path / "outside.json")
    (tmp_path / "teams" / "notes.json").write_text('{"mine": 1}')
    obey(session, "rtneat", "save1 a.json", "qlearning", f"save1 {tmp_path / 'teams' / 'a.json'}")
    for line, cause in [
        ("save1 ../x.json", "outside"),
        ("load1 link.json", "outside"),
        (f"load1 {tmp_path / 'outside.json'}", "outside"),
        ("save1 notes.json", "not overwritten"),
        ("load1 notes.json", "not a NERO team"),
        ("save1 .", "not a file"),
        ("save2 b.json", "no red team"),
        ("HP many", "whole number"),
    ]:
        with pytest.raises(InputError, match=cause):
            obey(session, line)
    assert (tmp_path / "teams" / "notes.json").read_text() == '{"mine": 1}'
    assert session.environment.teams[BLUE].agents[0].ai == "qlearning"


def test_the_panel_starts_battles_that_repeat_under_the_teams_rules(session, tmp_path):
    save_team(str(tmp_path / "teams" / "old.txt"), new_team(rules=2011))
    obey(session, "LT 20", "load1 old.txt", panel=True)
    assert (session.rules, session.busy) == (2011, False)
    obey(session, "load2 old.txt", "HP 5", "pause 0", "resume 0", panel=True)
    for _ in range(45):
        session.tick()
    assert [text[:11] for text in session.told] == ["battle over"] * 2


@pytest.mark.parametrize("name", ["diary.txt", "crew.json"])
def test_a_file_that_only_loads_as_a_team_is_not_overwritten(session, tmp_path, name):
    path = tmp_path / "teams" / name
    obey(session, "rtneat", "save1 team.txt", "save1 team.txt")
    genomes = (tmp_path / "teams" / "team.txt").read_text()
    text = f"My notes\n{genomes}" if name == "diary.txt" else '{"agents": [{"name": "scout"}]}'
    path.write_text(text)
    with pytest.raises(InputError, match="not overwritten"):
        obey(session, f"load1 {name}", f"save1 {name}")
    assert path.read_text() == text


def test_a_battle_that_nobody_can_win_ends_at_the_rules_limit(session, tmp_path):
    team = new_team("none", "turret", rules=2011)
    del team.agents[1:]
    save_team(str(tmp_path / "teams" / "post.json"), team)
    obey(session, "load1 post.json", "load2 post.json", panel=True)
    for _ in range(2 * RULES[2011].battle_ticks):
        session.tick()
    assert [text[:11] for text in session.told] == ["battle over"] * 2


def test_red_does_not_evolve_and_new_teams_take_the_servers_rules(session, tmp_path):
    save_team(str(tmp_path / "teams" / "old.txt"), new_team(rules=2011))
    obey(session, "load1 old.txt", "rtneat")
    assert session.rules == 2015
    obey(session, "load2 old.txt", "rtneat")
    teams = session.environment.teams
    assert (session.rules, teams[BLUE].training, teams[RED].training) == (2011, True, False)


class Window:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.file = self.socket.makefile("rb")

    def wait_for(self, kind):
        while True:
            content = ElementTree.fromstring(self.file.read(int.from_bytes(self.file.read(4))))[0]
            if content.get("class") == f"edu.utexas.cs.nn.opennero.{kind}":
                return content

    def vanish(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.file.close()
        self.socket.close()


def serve(folder, port):
    server = start("engine", "nero", "--port", port, "--files", folder, "--flag", "400,150")
    return server, int(server.stderr.readline().rpartition(":")[2])


def test_the_server_survives_its_clients(tmp_path):
    server, port = serve(tmp_path, 0)
    try:
        rude, flooding, window = Window(port), Window(port), Window(port)
        rude.socket.sendall(command("rtneat")[:30])
        rude.vanish()
        flooding.socket.sendall(b"GET / HTTP/1.1")
        assert "over the" in flooding.wait_for("ErrorMessage").get("text")
        assert flooding.file.read() == b""
        for byte in (
            weights(approach_flag=100)
            + command("rtneat")
            + command("load1", "<".replace("<", "&lt;"))
        ):
            window.socket.sendall(bytes([byte]))
        assert window.wait_for("ErrorMessage").get("name") == "Load Error"
        champion = window.wait_for("Genome")
        assert (champion.get("champ"), float(champion.get("fitness")) > 0) == ("true", True)
        window.socket.sendall(command("save1", tmp_path / "équipe.json"))
        wait_until((tmp_path / "équipe.json").exists)
        assert json.loads((tmp_path / "équipe.json").read_text())["team_ai"] == "rtneat"
    finally:
        server.kill()
        server.communicate()


@pytest.mark.posix
def test_the_port_is_free_after_a_crash_and_sigterm_ends_the_server_cleanly(tmp_path):
    server, port = serve(tmp_path, 0)
    try:
        window = Window(port)
        window.socket.sendall(command("load1", "absent"))
        window.wait_for("ErrorMessage")
        server.kill()
        server.communicate()
        server, again = serve(tmp_path, port)
        assert again == port
    finally:
        server.terminate()
    server.communicate()
    assert server.returncode == 0
