"""Dice odds, rolls and samples, beside icepool, dyce, d20 and bare FLINT."""

from statistics import geometric_mean

from harness import Job, measure, program, row, shown, start_table, times, whole_processes

# Every library ends with the full table of integer weights in hand, and has been imported beforehand.
_TABLE = "[[int(k), format(v, 'x')] for k, v in result.items()]"

# 17 extra rolls leave the peers with less than 1e-12 misplaced on 20 dice, which is our tolerance.
LARGE = {
    "100d6": ("100 @ d(6)", "100 @ H(6)"),
    "100d100": ("100 @ d(100)", "100 @ H(100)"),
    "30d20kh15": ("d(20).highest(30, 15)", "(30 @ P(20)).at(slice(-15, None))"),
    "100d20kh50": ("d(20).highest(100, 50)", "(100 @ P(20)).at(slice(-50, None))"),
    "100d100kh10": ("d(100).highest(100, 10)", "(100 @ P(100)).at(slice(-10, None))"),
    "20d6!": ("20 @ d(6).explode(depth=17)", "20 @ explode_n(H(6), n=17)"),
}
EVERYDAY = {"3d6": "3 @ d(6)", "4d6kh3": "d(6).highest(4, 3)", "2d20kh1+5": "d(20).highest(2, 1) + 5"}
ROLLS = ("1d20+5", "4d6kh3", "8d6", "2d6ro1+1d8e8+3")


def ours(text, setup="import flint, oddsmith", answer=_TABLE):
    return Job("oddsmith", setup, f"oddsmith.odds({text!r}).weights", answer)


def icepool(work):
    return Job("peers", "from icepool import d", work, _TABLE)


def assert_same(mine, theirs, tolerance):
    first, second = ({outcome: int(weight, 16) for outcome, weight in t.answer} for t in (mine, theirs))
    first_total, second_total = sum(first.values()), sum(second.values())
    for outcome in {*first, *second}:
        gap = abs(first.get(outcome, 0) * second_total - second.get(outcome, 0) * first_total)
        assert gap / (first_total * second_total) <= tolerance if tolerance else not gap, outcome


def large_rolls():
    columns = ("Oddsmith", "icepool", "dyce", "Against the faster", "If loading FLINT is counted")
    start_table("Large rolls", "Roll", *columns)
    ratios = []
    for text, (for_icepool, for_dyce) in LARGE.items():
        dyce = Job("peers", "from dyce import H, P, explode_n", for_dyce, _TABLE)
        mine, cold, *peers = measure(ours(text), ours(text, "import oddsmith"), icepool(for_icepool), dyce)
        for peer in peers:
            if not peer.timed_out:
                assert_same(mine, peer, 2e-12 if "!" in text else 0)
        best = min(peer.seconds for peer in peers)
        ratios.append((best / mine.seconds, best / cold.seconds))
        row(f"`{text}`", shown(mine), *map(shown, peers), *map(times, ratios[-1]))
    row("Geometric mean", "", "", "", *(f"**{times(geometric_mean(column))}**" for column in zip(*ratios, strict=True)))


def sums():
    start_table("Sums beside bare FLINT", "Roll", "Oddsmith", "FLINT", "Time taken", "Oddsmith's peak memory")
    for dice, sides in ((100, 6), (100, 100), (1000, 100)):
        work = f"list(map(int, (fmpz_poly([1] * {sides}) ** {dice}).coeffs()))"
        mine, bare = measure(
            ours(f"{dice}d{sides}", answer="None"), Job("oddsmith", "from flint import fmpz_poly", work)
        )
        row(
            f"`{dice}d{sides}`",
            shown(mine),
            shown(bare),
            times(mine.seconds / bare.seconds),
            f"{mine.megabytes:.0f} MB",
        )


def everyday_rolls():
    start_table("Everyday rolls", "Job", "Oddsmith", "icepool", "Speed")
    for text, work in EVERYDAY.items():
        mine, peer = measure(ours(text, "import oddsmith"), icepool(work))
        assert_same(mine, peer, 0)
        row(f"`{text}`, parsing included", shown(mine), shown(peer), times(peer.seconds / mine.seconds))
    mine, peer = whole_processes(
        [program("oddsmith", "oddsmith"), "odds", "2d6"],
        [program("peers"), "-c", "import icepool; print(2 @ icepool.d6)"],
    )
    row("`oddsmith odds 2d6`, whole process", shown(mine), shown(peer), times(peer.seconds / mine.seconds))


def rolling():
    columns = ("`roll`", "Speed", "With a `seed`", "Speed", "`sample`", "Speed")
    start_table("Rolling, for each roll", "Roll", "d20", *columns)
    for text in ROLLS:
        peer, rolled, seeded, sampled = measure(
            Job("peers", "import d20", f"d20.roll({text!r}).total", repeats=10_000),
            Job("oddsmith", "import oddsmith", f"oddsmith.roll({text!r}).total", repeats=10_000),
            Job("oddsmith", "import oddsmith", f"oddsmith.roll({text!r}, seed=1).total", repeats=10_000),
            Job(
                "oddsmith", "import flint, numpy.random, oddsmith", f"oddsmith.odds({text!r}).sample(10**6)", repeats=10
            ),
        )
        sampled = sampled._replace(seconds=sampled.seconds / 10**6)
        pairs = [(shown(mine), times(peer.seconds / mine.seconds)) for mine in (rolled, seeded, sampled)]
        row(f"`{text}`", shown(peer), *(cell for pair in pairs for cell in pair))
