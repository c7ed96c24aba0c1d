"""From a program's text to its outputs and warnings."""

from collections.abc import Callable, Iterable, Iterator
from time import monotonic

from oddsmith.anydice import tree
from oddsmith.anydice.execution import Execution, Output
from oddsmith.anydice.machine import ALL_SHORTCUTS, Machine, Shortcut
from oddsmith.anydice.parser import parse
from oddsmith.anydice.quirks import Quirk
from oddsmith.documents import plain_lines, without_fence
from oddsmith.errors import LimitError, OddsmithError, excerpt, line_of
from oddsmith.limits import DEFAULT_LIMITS, Limits, check, checked
from oddsmith.numeric import shown

TOO_DEEP = "The maximum function depth was exceeded, results are truncated."

_MOST_LABELS_NAMED = 3
_LEAST_SECONDS_TO_CHECK = 2


class Outputs(list[Output]):
    """A program's outputs in order, with its `warnings`."""

    def __init__(self, outputs: Iterable[Output] = (), warnings: Iterable[str] = ()):
        super().__init__(outputs)
        self.warnings = tuple(warnings)


def run(source: str, *, limits: Limits = DEFAULT_LIMITS, progress: Callable[[str], None] | None = None) -> Outputs:
    """Run an AnyDice program. `progress` is told now and then which output is being computed.

    >>> [output] = run('output [highest 3 of 4d6] named "ability"')
    >>> output.label, output.dist[18]
    ('ability', Fraction(7, 432))
    """
    return run_with(source, ALL_SHORTCUTS, limits, progress)


def run_with(
    source: str, shortcuts: Shortcut, limits: Limits = DEFAULT_LIMITS, progress: Callable[[str], None] | None = None
) -> Outputs:
    if not isinstance(source, str):
        raise OddsmithError(f"A program must be text, not {shown(source)}.")
    check(checked(limits), "length", len(source))
    source = without_fence(plain_lines(source))
    try:
        program = parse(source, limits)
        started = monotonic()
        machine = Machine(limits, shortcuts, frozenset())
        outputs = Execution(source, machine, progress).run(program)
    except RecursionError:
        raise LimitError("The program is nested too deeply to run.", hint="Give its parts names.") from None
    except OddsmithError as error:
        if error.position is not None:
            error.source = source
            error.message = f"Line {line_of(source, error.position)}: {error.message}"
        raise
    deadline = min(machine.meter.deadline, monotonic() + max(_LEAST_SECONDS_TO_CHECK, monotonic() - started))
    warnings = [TOO_DEEP] * machine.ran_too_deep
    warnings += _Inquiry(source, program, machine, outputs, deadline).warnings()
    if not outputs:
        warnings.append("The program ran no `output`, so it shows nothing. Add one, such as: output 3d6")
    return Outputs(outputs, warnings)


class _Inquiry:
    """Finds which of the site's bugs that a run met made a difference to its outputs."""

    def __init__(self, source: str, program: tree.Block, machine: Machine, outputs: list[Output], deadline: float):
        self.source, self.program, self.machine, self.outputs, self.deadline = (
            source,
            program,
            machine,
            outputs,
            deadline,
        )

    def warnings(self) -> Iterator[str]:
        met = list(self.machine.quirks_met)
        if not met or not (together := self._effect(met)):
            return
        effects = {quirk: self._effect([quirk]) if len(met) > 1 else together for quirk in met}
        for quirk, effect in effects.items():
            if effect or not any(effects.values()):
                line = line_of(self.source, quirk.at)
                yield f"Line {line}: {quirk.what}. Oddsmith does the same, {effect or together}. {quirk.remedy}."

    def _effect(self, quirks: list[Quirk]) -> str:
        machine = Machine(self.machine.limits, self.machine.shortcuts, frozenset(quirks))
        machine.meter.deadline = self.deadline
        try:
            mended = Execution(self.source, machine).run(self.program)
        except (LimitError, RecursionError):
            return "which may change the outputs"
        except OddsmithError:
            return "and the program would fail otherwise"
        if len(mended) != len(self.outputs):
            return "which changes the outputs"
        changed = [ours.label for ours, other in zip(self.outputs, mended, strict=True) if _differ(ours, other)]
        named = ", ".join(f'"{excerpt(label)}"' for label in changed[:_MOST_LABELS_NAMED])
        more = len(changed) - _MOST_LABELS_NAMED
        return named and f"which changes {named}" + (f" and {more:,} more" if more > 0 else "")


def _differ(one: Output, other: Output) -> bool:
    if one.label != other.label or one.dist.keys() != other.dist.keys():
        return True
    if one.rounded or other.rounded:
        return any(abs(chance - other.dist[outcome]) > 1e-30 for outcome, chance in one.dist.items())
    return one.dist != other.dist
