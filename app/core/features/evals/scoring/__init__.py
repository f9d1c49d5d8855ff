"""Adding up a run's samples: statistics, thresholds, comparisons and the summary."""
