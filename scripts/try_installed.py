"""Runs an installed Oddsmith's main commands. scripts/check_install.sh calls it."""

import http.client
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit

COMMAND = str(Path(sys.executable).with_name("oddsmith"))
SOURCE = Path(__file__).resolve().parent.parent / "src" / "oddsmith"
ENCOUNTER = "encounter --party fighter:3,wizard:3 --monsters ogre --trials 200"


def expect(arguments, words):
    ran = subprocess.run([COMMAND, *arguments.split()], capture_output=True, text=True, timeout=300)
    assert words in ran.stdout + ran.stderr, f"oddsmith {arguments}:\n{ran.stdout}{ran.stderr}"


def try_the_page():
    with subprocess.Popen(
        [COMMAND, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            connection = http.client.HTTPConnection(urlsplit(server.stdout.readline().split()[-1]).netloc)
            for path, body in (
                ("/", None),
                ("/views/dice.js", None),
                ("/vega.js", None),
                ("/api/odds", '{"text": "d6"}'),
            ):
                connection.request("POST" if body else "GET", path, body)
                response = connection.getresponse()
                assert (response.status, bool(response.read())) == (200, True), path
        finally:
            server.terminate()


installed = Path(str(files("oddsmith")))
assert installed != SOURCE
for path in SOURCE.rglob("*"):
    assert "__pycache__" in path.parts or (installed / path.relative_to(SOURCE)).exists(), f"{path} was left out"

expect("odds 100d6", "350.00")
expect("roll 2d1+3", "= 5")
expect("attack --bonus 7 --ac 15 --damage 1d8+4 --attacks 2", "11.50")
expect("duel examples/duels/exchange.toml", "54.46%")
expect("anydice examples/anydice/abilities.txt", "12.24")
expect("statblock goblin", "Scimitar")
if "--all" in sys.argv:
    expect("odds 2d6 --plot chart.png", "Wrote chart.png")
    expect(ENCOUNTER, "Chance to win")
    try_the_page()
else:
    expect("odds 2d6 --plot chart.png", 'pip install ".[plot]"')
    expect(ENCOUNTER, 'pip install ".[encounter]"')
    expect("serve", 'pip install ".[web]"')
