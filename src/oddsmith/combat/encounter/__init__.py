"""A party against monsters, simulated."""
