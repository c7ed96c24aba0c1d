"""Scores Oddsmith against anydice.com's recorded answers: python scripts/conformance.py [FILE.jsonl.gz]"""

import gzip
import json
import sys
import time
from collections import Counter
from pathlib import Path

from oddsmith import OddsmithError, anydice

RECORDED = Path(__file__).resolve().parents[2] / "shared" / "anydice" / "recorded.jsonl.gz"
TOLERANCE = 1e-8  # Percentage points.
GAVE_UP = "site gave up"


def records_in(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def disagreement(record):
    """How Oddsmith's answer differs from the site's; empty if it does not."""
    try:
        outputs = anydice.run(record["program"])
    except OddsmithError as error:
        return "" if record.get("error") in ("syntax error", "calculation error") else error.message
    if "error" in record:
        return "" if record["error"] == GAVE_UP else f"The site reports a {record['error']}."
    if [output.label for output in outputs] != [output["label"] for output in record["outputs"]]:
        return "The labels differ."
    for ours, theirs in zip(outputs, record["outputs"], strict=True):
        table = dict(theirs["percent"])
        if set(table) != set(ours.dist):
            return f"{ours.label} has other outcomes."
        if any(abs(100 * (ours.dist.weights[at] / ours.dist.denominator) - table[at]) > TOLERANCE for at in table):
            return f"{ours.label} has other chances."
    return ""


def main(path):
    totals, passes, slowest = Counter(), Counter(), (0.0, "")
    for record in records_in(path):
        started = time.process_time()
        problem = disagreement(record)
        group = GAVE_UP if record.get("error") == GAVE_UP else record["kind"]
        if group != GAVE_UP:
            slowest = max(slowest, (time.process_time() - started, record["id"]))
        totals[group] += 1
        passes[group] += not problem
        if problem:
            print(f"{record['id']} ({group}): {problem}")
    for group, total in sorted(totals.items()):
        print(f"{group}: {passes[group]} of {total} {'finish' if group == GAVE_UP else 'match'}")
    print(f"Slowest that the site answered: {slowest[1]}, {slowest[0]:.2f} s")
    return any(passes[group] < total for group, total in totals.items() if group != GAVE_UP)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else RECORDED))
