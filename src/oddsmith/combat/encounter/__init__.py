"""Encounters: a party against monsters, simulated."""

from oddsmith.combat.encounter.answers import simulate
from oddsmith.combat.encounter.assessment import assess
from oddsmith.combat.encounter.balancing import balance
from oddsmith.combat.encounter.encounter_file import make_encounter, read_encounter
from oddsmith.combat.encounter.replaying import replay
from oddsmith.combat.encounter.sweeping import sweep

__all__ = ["assess", "balance", "make_encounter", "read_encounter", "replay", "simulate", "sweep"]
