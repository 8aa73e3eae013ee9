"""A time as people say it."""


def in_hours_and_minutes(seconds: float) -> str:
    """Such as "5 h 02 min", "14 min" or "40 s"."""
    if seconds < 60:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
