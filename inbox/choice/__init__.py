"""The page on which a customer answers an email."""
