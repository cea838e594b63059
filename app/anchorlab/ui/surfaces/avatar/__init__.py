"""The avatar surface: a vector character, its caption and its voice."""
