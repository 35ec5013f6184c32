from copies import each_way

from entrant.bots.interface import BotConfig
from entrant.bots.kore.api import Game, State, Turn, new_game
from entrant.bots.kore.catalogue import CATALOGUE


def view(game):
    return game.state.observation(), game.state.configuration, [*game.statuses], [*game.rewards]


def play(game, turns):
    bot, state, views = CATALOGUE.make_builtin(BotConfig()), game.state, []
    for _ in range(turns):
        actions = []
        for state.me in range(4):
            actions.append(bot.choose(state, Turn()))
        game.step(actions)
        views.append(view(game))
    return views


def middle_game():
    observation = new_game(2, 4).observation() | {"remainingOverageTime": 12.5}
    yards = observation["players"][0][1]
    yards["an odd id"] = yards.pop("0-1")
    game = Game(State(observation, {"regenRate": 0.03}))
    play(game, 30)
    game.step([{}] * 4, {2: "TIMEOUT"})
    assert len(game.state.fleets()) > 3
    return game


@each_way
def test_a_copied_game_plays_on_alike_and_apart(duplicate):
    game = middle_game()
    twin, before = duplicate(game), view(game)
    expected = play(game, 30)
    del game
    assert view(twin) == before
    assert play(twin, 30) == expected


def test_a_game_has_a_copy_method_as_every_state_does():
    game = middle_game()
    twin, before = game.copy(), view(game)
    play(game, 3)
    assert view(twin) == before != view(game)


@each_way
def test_a_copied_board_plays_on_alike_and_apart(duplicate):
    state = middle_game().state
    twin, before = duplicate(state), state.observation()
    expected = play(Game(state), 30)
    del state
    assert twin.observation() == before
    assert play(Game(twin), 30) == expected
