"""The policy applied to one exception: facts and a snapshot of the parcel in, a plan out."""
