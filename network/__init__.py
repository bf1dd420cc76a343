"""What every call to another system shares."""
