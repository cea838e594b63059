"""Where a live world's clock starts."""

from datetime import UTC, datetime


def wall_time_ms() -> int:
    """The local time of day, since virtual time has no zone and is shown as UTC."""
    return int(datetime.now().replace(tzinfo=UTC).timestamp() * 1000)
