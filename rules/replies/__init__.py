"""Read what customers write back. No model sees it, and whatever is not plain goes to a person."""
