//! Slices, trims, merges, lays out and encodes sprite atlases.
