"""The eleven invariants. They keep their own history, and never ask the runtime what is right."""
