"""Trains a team in real time, stage by stage, as someone at the training window would."""

from random import Random
from statistics import fmean

from entrant.base.errors import InputError, reading
from entrant.bots.nero.agents import Context
from entrant.bots.nero.catalogue import agent_class, make_team
from entrant.bots.nero.environment import Environment
from entrant.bots.nero.team_file import save_team, team_from_json, team_json
from entrant.bots.nero.teams import RtNeatTeam, Team
from entrant.engines.nero.rules import BLUE, RED
from entrant.training.nero.plans import Plan, Stage
from entrant.training.nero.runs import (
    BEST,
    BEST_FITNESS,
    MEAN_FITNESS,
    SPECIES,
    chart,
    load_classes,
    reporting_user_errors,
)
from entrant.training.run import Json, Options, Run, open_run

REPORT_TICKS = 500


def train_by_plan(plan: Plan, rules: int, options: Options) -> None:
    """Train through a plan's stages. A resumed run keeps its brains, and respawns its units."""
    opponents = [stage.opponent for stage in plan.stages if stage.opponent]
    settings = {"rules": rules, "team": plan.fields.get("team"), "neat": plan.neat._asdict()}
    with reporting_user_errors([plan.team, *opponents]):
        load_classes([*opponents, plan.team._replace(seed=options.seed)])
        for opponent in opponents:
            make_team(opponent, rules)  # so that a bad team is refused before training
        team = make_team(plan.team._replace(seed=options.seed), rules)
        with open_run(options, "nero plan", settings, chart("tick")) as run:
            _follow(plan, run, *(_restore(plan, run, rules) if run.state else (0, team)))


def _restore(plan: Plan, run: Run, rules: int) -> tuple[int, Team]:
    with reading(str(run.checkpoint)):
        done = int(run.state["ticks"])
        for number, stage in enumerate(run.state["stages"]):
            if [stage] != plan.fields["stages"][number : number + 1]:
                raise InputError(f"the plan has changed stage {number + 1}, which has run")
        context = Context(rules, Random(f"{run.seed}/{done}"))
        owner = agent_class(plan.team._replace(seed=run.seed))
        return done, team_from_json(run.state["team"], context, owner)


def _follow(plan: Plan, run: Run, done: int, team: Team) -> None:
    if isinstance(team, RtNeatTeam):
        team.settings = plan.neat
    run.display.start(done, sum(stage.ticks for stage in plan.stages))
    end = 0
    for number, stage in enumerate(plan.stages, 1):
        end += stage.ticks
        environment = _stage_environment(stage, team, run.seed + done) if done < end else None
        while environment and done < end:
            for _ in range(ticks := min(REPORT_TICKS, end - done)):
                environment.tick()
            done += ticks
            run.display.advance(done)
            run.record(done, _measure(environment, team), f"stage {number}")
            out_of_time = run.seconds_left <= 0
            if done == end or run.save_is_due or out_of_time:
                save_team(str(run.folder / BEST), team)
                begun = plan.fields["stages"][:number]
                run.save({"ticks": done, "stages": begun, "team": team_json(team)})
            if out_of_time:
                return


def _stage_environment(stage: Stage, team: Team, seed: int) -> Environment:
    environment = stage.scene.build(team.context.rules, seed)
    environment.deploy(BLUE, team)
    if stage.opponent:
        opponent = make_team(stage.opponent._replace(seed=seed + 1), team.context.rules)
        environment.deploy(RED, opponent)
        opponent.stop_training()
    return environment


def _measure(environment: Environment, team: Team) -> Json:
    """Measure fitness: the mean reward of a unit's present life, or its last if just respawned."""
    world, units = environment.world, [environment.unit_of(agent) for agent in team.agents]
    rewards = [world.life(unit, last=world.life(unit).steps < 2).reward for unit in units]
    evolves = isinstance(team, RtNeatTeam) and team.evolving
    species = len(team.population.species) if isinstance(team, RtNeatTeam) and evolves else 0
    return {MEAN_FITNESS: fmean(rewards), BEST_FITNESS: max(rewards), SPECIES: species}
