//! What the Tiled and LDtk readers share.
