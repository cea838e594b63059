"""The platform's bounds and default timings."""

MESSAGE_CHARACTERS = 65_536
NAME_CHARACTERS = 200
QUEUED_TURNS = 32
FRAME_BYTES = 1024 * 1024
ANSWER_BYTES = 700_000  # of the messages in a snapshot or a page, and of the entries in a directory

PICTURES = 50  # in one message
PICTURE_BYTES = 20 * 1024 * 1024
MESSAGE_PICTURE_BYTES = 3 * PICTURE_BYTES
PICTURE_PIXELS = 100_000_000
PICTURE_SIDE = 1_600  # in pixels, once it is scaled for display
CHUNK_BYTES = 128 * 1024
SEARCH_HITS = 1_000  # conversations

REPLAY_EVENTS = 1_000
PAGE_MESSAGES = 50
PROMPT_MESSAGES = 40
REQUESTS_IN_FLIGHT = 128

SURFACE_LATENCY_MS = 15
REALM_LATENCY_MS = 300  # slow, so that a pending write can be seen
REALM_LOOKUP_LATENCY_MS = 5  # of a search or a picture, which leave nothing pending
RESEND_MS = 1_000
PING_MS = 3_000
PING_TIMEOUT_MS = 10_000
SILENT_SESSION_MS = 15_000
BACKOFF_MIN_MS = 250
BACKOFF_MAX_MS = 4_000
MOUTH_FRAME_MS = 50
