"""A lesson: the reason that a person gave for a code or a text, kept so that nobody is asked again."""
