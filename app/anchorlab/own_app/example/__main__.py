"""`python -m anchorlab.own_app.example PORT THREADS_FILE [BUG...]`. It reads OPENAI_BASE_URL."""

import sys
from pathlib import Path

from anchorlab.own_app.example.server import ChatServer

ChatServer(Path(sys.argv[2]), set(sys.argv[3:])).serve(int(sys.argv[1]))
