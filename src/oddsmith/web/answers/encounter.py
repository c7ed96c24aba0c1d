"""An encounter: how dangerous it is, what would make it fair, or one of its fights."""

from collections.abc import Iterator

from oddsmith.combat.encounter import assess, balance, make_encounter, replay, wording
from oddsmith.combat.encounter.answers import DEFAULT_TRIALS
from oddsmith.combat.encounter.assessment import Assessment
from oddsmith.combat.encounter.balancing import DEFAULT_TARGETS
from oddsmith.combat.encounter.repertoire import unbeatable
from oddsmith.combat.encounter.tactics import STYLES
from oddsmith.report import encounter_data
from oddsmith.report import encounter_text as text
from oddsmith.report.blocks import Block, Caution, Chart, Figure, Folded, Headline, Sentences, Story
from oddsmith.report.encounter_chart import encounter_chart
from oddsmith.web.answers.request import Answer, Request, at_fault

KEYS = ("encounter", "trials", "seed", "style", "balance", "target", "chance", "replay")

_ONE_CORE = 1  # The others are for other requests.


def encounter(request: Request) -> Answer:
    request.require("encounter")
    if "balance" in request:
        request.forbid(["replay"], "the request also has `balance`")
    else:
        request.forbid(["target", "chance"], "it goes with `balance`")
        request.forbid(["style"] * ("replay" not in request), "it goes with `balance` or `replay`")
    seed, style = request.seed(), request.choice("style", STYLES, "typical")
    trials = request.whole("trials", DEFAULT_TRIALS, 1, request.limits.samples)
    with at_fault("encounter"):
        made = make_encounter(request.data["encounter"], limits=request.limits)

    if "replay" in request:
        fight = replay(made, request.whole("replay", 1, 1, request.limits.samples), seed=seed, style=style)
        story: list[Block] = [Sentences([f"This is {text.replayed(fight, seed, style)}:"]), Story(fight.lines)]
        return Answer(lambda: encounter_data.replay_as_json(made, fight, seed, style), lambda: story)
    if "balance" in request:
        target = float(request.rate("target") / 100) if "target" in request else None
        chance, stat = request.choice("chance", DEFAULT_TARGETS, "win"), request.text("balance")
        found = balance(made, stat, target, chance=chance, trials=trials, seed=seed, style=style, jobs=_ONE_CORE)
        return Answer(
            lambda: encounter_data.balance_as_json(found),
            lambda: [
                Caution(text.warnings(found.encounter, found.styles)),
                Sentences(text.balance_lines(found)),
                text.neighbours(found),
            ],
            lambda stream: encounter_data.write_odds_csv(found.stat, found.neighbours, stream),
        )
    assessment = assess(made, trials=trials, seed=seed, jobs=_ONE_CORE)
    return Answer(
        lambda: encounter_data.assessment_as_json(assessment),
        lambda: _blocks(assessment),
        lambda stream: encounter_data.write_odds_csv("style", assessment.styles, stream),
    )


def _blocks(assessment: Assessment) -> Iterator[Block]:
    made, typical = assessment.encounter, assessment.typical
    yield Caution(text.warnings(made, assessment.styles))
    yield Headline(list(_figures(assessment)))
    yield Sentences(text.verdict_lines(assessment))
    yield Chart("", encounter_chart(made, assessment.styles))
    yield Sentences([f"Read as: {wording.describe(made)}.", f"Answer: {text.sampled(typical)}."])
    yield from text.findings(assessment)
    not_modelled, *others = text.footing(made, "typical")
    yield not_modelled
    yield Folded("Assumptions and rulings", others)


def _figures(assessment: Assessment) -> Iterator[Figure]:
    made, typical = assessment.encounter, assessment.typical
    unhurt = ", ".join(each.name for each in unbeatable(made.monsters, by=made.party))
    remark = f"nobody can damage {unhurt}" if unhurt else "across three styles of tactics"
    yield Figure("Party wins", text.win_range(assessment.styles), f"{remark}; sampled")
    yield Figure("Typically", text.typical_win(assessment.styles), "wins with typical tactics")
    yield Figure("Somebody dies", text.percent(typical.death), "with typical tactics")
    if typical.stalemate.p >= text.COMMON_STALEMATES:
        yield Figure("Stalemate", text.percent(typical.stalemate), "undecided at the round limit, with typical tactics")
