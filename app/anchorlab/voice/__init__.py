"""The natural voice: Piper, which runs in a process of its own and is an optional extra."""
