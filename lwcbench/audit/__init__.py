"""How far a ranking can be trusted: thresholds, noise, suspect inputs and printed values."""
