"""Prints the CPU time that `oddsmith` or `dyceum` takes for each program on standard input, and how it ended."""

import importlib
import json
import signal
import sys
import time

library, patience = sys.argv[1], float(sys.argv[2])
run = importlib.import_module(f"{library}.anydice").run


class Stopped(BaseException):
    pass


def stop(*_):
    raise Stopped


signal.signal(signal.SIGPROF, stop)
run("output 100d6")  # What loads on first use is not timed, for either.
timings = []
for program in json.load(sys.stdin):
    started = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_PROF, patience)
        for output in run(program):
            len(output[1])  # So that nothing is left to compute later.
        ending = "finished"
    except Stopped:
        ending = "stopped"
    except Exception:
        ending = "refused"
    signal.setitimer(signal.ITIMER_PROF, 0)
    timings.append([time.process_time() - started, ending])
print(json.dumps(timings))
