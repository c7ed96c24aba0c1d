"""The rules of a fight, as plain functions over one block of arrays. Numba compiles them; Python can run them too.

Imports point down: fights > turns > choices, strikes > harm > conditions > dice, events > layout.
"""
