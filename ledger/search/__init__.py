"""The index that finds a parcel by what a caller knows."""
