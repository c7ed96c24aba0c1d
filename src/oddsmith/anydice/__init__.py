"""AnyDice programs."""
