"""Tasks, notes, the calculator and weather forecasts."""
