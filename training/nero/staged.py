"""Trains a team in real time, stage by stage, as someone at the training window would."""

from collections.abc import Callable
from random import Random
from statistics import fmean

from entrant.base.errors import InputError, reading
from entrant.bots.nero.agents import Context
from entrant.bots.nero.catalogue import agent_class, make_team
from entrant.bots.nero.environment import Environment
from entrant.bots.nero.team_file import team_from_json, team_json
from entrant.bots.nero.teams import RtNeatTeam, Team
from entrant.engines.core.clock import now
from entrant.engines.nero.rules import BLUE, RED
from entrant.training.nero.plans import Plan, Stage
from entrant.training.nero.run_folder import Json, RunFolder

REPORT_TICKS = 500
CHECKPOINT_SECONDS = 10


def train_by_plan(
    plan: Plan,
    rules: int,
    seed: int,
    folder: RunFolder,
    until: float,
    report: Callable[[Json], None],
) -> None:
    """A run that goes on starts its bodies anew, with the brains that it had."""
    for stage in plan.stages:
        if stage.opponent:
            make_team(stage.opponent, rules)  # so that a mistake shows now
    terms = {"rules": rules, "seed": seed, "team": plan.fields.get("team")}
    terms["neat"] = plan.neat._asdict()
    team = make_team(plan.team._replace(seed=seed), rules)
    with folder.opened(terms) as checkpoint:
        done = 0
        if checkpoint:
            with reading("checkpoint.json"):
                agent_class(plan.team)
                done = int(checkpoint["ticks"])
                for number, stage in enumerate(checkpoint["stages"]):
                    if [stage] != plan.fields["stages"][number : number + 1]:
                        raise InputError(f"the plan has changed stage {number + 1}, which has run")
                team = team_from_json(checkpoint["team"], Context(rules, Random(f"{seed}/{done}")))
        if isinstance(team, RtNeatTeam):
            team.settings = plan.neat
        end, saved = 0, now()
        for number, stage in enumerate(plan.stages, 1):
            end += stage.ticks
            environment = _stage_environment(stage, team, seed + done) if done < end else None
            while environment and done < end:
                for _ in range(ticks := min(REPORT_TICKS, end - done)):
                    environment.tick()
                done += ticks
                folder.history.append({"at": done, "stage": number, **_measure(environment, team)})
                report(folder.history[-1])
                if done == end or now() > min(saved + CHECKPOINT_SECONDS, until):
                    begun = plan.fields["stages"][:number]
                    folder.save({"ticks": done, "stages": begun, "team": team_json(team)}, team)
                    saved = now()
                if saved > until:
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
    """Fitness is the mean reward of a unit's present life, or its last if it has just respawned."""
    world, units = environment.world, [environment.unit_of(agent) for agent in team.agents]
    rewards = [world.life(unit, last=world.life(unit).steps < 2).reward for unit in units]
    evolves = isinstance(team, RtNeatTeam) and team.evolving
    species = len(team.population.species) if isinstance(team, RtNeatTeam) and evolves else 0
    return {"mean": round(fmean(rewards), 5), "best": round(max(rewards), 5), "species": species}
