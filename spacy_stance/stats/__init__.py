"""Metrics, calibration and prevalence, on arrays only."""
