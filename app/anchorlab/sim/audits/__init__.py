"""The explorer's oracle: it works out what must happen at each step, and compares that with what did.

The invariants say what must never happen, and are cheap enough to run always. These rules say what must happen, down
to each frame, and run only with `audit: true`. They keep their own state, and share no logic with the owners.
"""
