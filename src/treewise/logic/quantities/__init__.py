"""Numbers, units, dates and times."""
