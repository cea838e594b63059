"""Virtual times in words. The lab writes digits, and the product voice writes as people do."""

from datetime import UTC, datetime

from anchorlab.viewmodel.look import Look

SECOND_MS = 1_000
MINUTE_MS = 60_000
HOUR_MS = 3_600_000
DAY_MS = 86_400_000


def duration_digits(seconds: int) -> str:
    """Write a length of time as minutes and seconds, such as "2:05"."""
    return f"{seconds // 60}:{seconds % 60:02}"


def day_of(at_ms: int, look: Look) -> int:
    """The number of the day that holds that time."""
    return (at_ms + look.time_shift_ms) // DAY_MS


def _calendar(at_ms: int, look: Look) -> datetime:
    return datetime.fromtimestamp((at_ms + look.time_shift_ms) // 1000, UTC)  # virtual time has no zone


def _weekday(at_ms: int, look: Look) -> str:
    return look.gettext("Monday Tuesday Wednesday Thursday Friday Saturday Sunday").split()[
        _calendar(at_ms, look).weekday()
    ]


def _date(at_ms: int, look: Look) -> str:
    _, date = look.gettext, _calendar(at_ms, look)
    months = _("January February March April May June July August September October November December").split()
    return _("{day} {month}").format(day=date.day, month=months[date.month - 1])


def date_text(at_ms: int, look: Look) -> str:
    """Write a date, such as "Monday 2 April"."""
    return look.gettext("{weekday} {date}").format(weekday=_weekday(at_ms, look), date=_date(at_ms, look))


def clock_digits(at_ms: int, look: Look) -> str:
    """Write a time in digits, such as "6:10"."""
    time = _calendar(at_ms, look)
    return f"{time.hour % 12 or 12}:{time.minute:02}"


def time_of_day_text(at_ms: int, look: Look) -> str:
    """Write a time of day, such as "6:10 pm"."""
    _ = look.gettext
    words = _("{time} am") if _calendar(at_ms, look).hour < 12 else _("{time} pm")
    return words.format(time=clock_digits(at_ms, look))


def moment_text(at_ms: int, look: Look) -> str:
    """Write a weekday and a time, such as "Monday, 6:10 pm"."""
    return look.gettext("{day}, {time}").format(day=_weekday(at_ms, look), time=time_of_day_text(at_ms, look))


def sent_text(at_ms: int, today: int, look: Look) -> str:
    """When a message was sent. Its day is named unless it is `today`."""
    days_ago = today - day_of(at_ms, look)
    if not look.audience:
        return _calendar(at_ms, look).strftime("%m-%d %H:%M" if days_ago else "%H:%M")
    if days_ago == 0:
        return time_of_day_text(at_ms, look)
    if 0 < days_ago < 7:
        return moment_text(at_ms, look)
    return look.gettext("{day}, {time}").format(day=_date(at_ms, look), time=time_of_day_text(at_ms, look))


def age_text(at_ms: int, now_ms: int, look: Look) -> str:
    """How old a notification is. It changes only when the clock's minute does."""
    minutes = now_ms // MINUTE_MS - at_ms // MINUTE_MS
    if minutes <= 1:
        return look.gettext("now")
    if minutes < 60:
        return look.gettext("{count} min ago").format(count=minutes)
    return sent_text(at_ms, day_of(now_ms, look), look)
