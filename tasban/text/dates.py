"""Dates in each reader's own calendar."""

from datetime import datetime

import jdatetime
from babel.dates import format_date

from tasban.text.numbers import localised


def date_and_time(timestamp: float, lang: str) -> str:
    """Return a moment in this computer's time zone. Persian has the Solar Hijri calendar."""
    when = datetime.fromtimestamp(timestamp)
    if lang != "fa":
        return f"{format_date(when, 'd MMMM y', locale=lang)}, {when:%H:%M}"
    day = jdatetime.date.fromgregorian(date=when.date())
    month = jdatetime.date.j_months_fa[day.month - 1]
    return localised(f"{day.day} {month} {day.year}، ساعت {when:%H:%M}", lang)
