"""The page on which a customer sees where a parcel stands, and says what to do with it."""
