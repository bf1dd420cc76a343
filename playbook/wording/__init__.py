"""What customers read, as one data file for each language."""
