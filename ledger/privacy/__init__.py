"""Personal data: where it is kept, and how it is removed."""
