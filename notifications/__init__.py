"""A folder for each way out. A sender makes one call and returns what came of it; it never raises for a provider."""
