"""What can go wrong at either end of the gateway. Each message says why, and none holds the token."""


class GatewayError(Exception):
    """The gateway cannot use its file or its port, or a client cannot use the gateway."""


class ClientRefused(GatewayError):
    """The lab will not have this client. Trying again does not help."""


class LabUnreachable(GatewayError):
    """The lab cannot be reached now."""
