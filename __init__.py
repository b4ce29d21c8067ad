"""Event-driven football ratings, value-bet signals and season analysis."""
