"""The frames and values that surfaces, the runtime and Realm exchange."""
