"""Errors whose messages are written for users."""


class InputError(ValueError):
    """A text, target, file or setting can't be used as given."""


class ModelError(RuntimeError):
    """A model is missing, damaged or doesn't fit its base."""
