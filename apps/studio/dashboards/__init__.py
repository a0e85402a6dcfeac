"""Live runs, pass rates, calibration and coverage, as charts of what the registry has measured."""
