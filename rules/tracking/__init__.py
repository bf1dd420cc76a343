"""Every scan of a parcel, in one order, and the status and attempts that follow from it."""
