"""Why the lab could not do something to a real app."""


class CannotTry(Exception):
    """The lab could not do a step, so nothing may be concluded about the app. `advice` says what would help."""

    def __init__(self, cause: str, advice: str = "", *, may_be_load: bool = False) -> None:
        super().__init__(cause, advice)
        self.cause, self.advice = cause, advice
        self.may_be_load = may_be_load  # a busy machine could explain it, so another try is worth while

    def __str__(self) -> str:
        return f"{self.cause}. {self.advice}".rstrip()
