"""Runs AnyDice programs, with the answers of anydice.com."""

from oddsmith.anydice.execution import Output
from oddsmith.anydice.program import Outputs, run

__all__ = ["Output", "Outputs", "run"]
