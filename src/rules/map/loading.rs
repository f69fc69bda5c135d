//! The manual entries of the codes that the readers and the linker report.

rule! {
    /// A file cannot be read as its format.
    ///
    /// It may be empty, cut short, in another encoding than UTF-8 or UTF-16, or a Git LFS pointer; it
    /// may hold a merge conflict, an unknown field or a value of the wrong kind. Until it is mended,
    /// findings that depend on its contents are withheld.
    SYNTAX = FileSyntax
}

rule! {
    /// A file refers to one that does not exist.
    ///
    /// Paths count from the file that holds them. Add the file or mend the path. If the art is kept
    /// outside the repository, set `rules: {"file::missing": Allow}` in the manifest: the tiles of a
    /// missing image are never faults.
    ///
    /// In an RPG Maker game, it is a map, an image or a sound, and the game stops where it would load that.
    MISSING = FileMissing
}

rule! {
    /// A path differs from its file in letter case.
    ///
    /// Windows and macOS open it all the same, so the game works for its author and fails on Linux,
    /// on Android and on the web. Write the path as the file is spelled.
    CASE = FileCase
}

rule! {
    /// Two things of one kind have the same id.
    ///
    /// Whatever names the id could mean either. Rename one. Maps in different folders may share an
    /// id: a warp leads to the one nearest to it.
    DUPLICATE_ID = FileDuplicateId
}

rule! {
    /// A file is larger than this tool reads.
    ///
    /// A file may have 256 MiB, also once decompressed; a map 64 Mi cells over all its layers; an
    /// image 16,384 pixels a side; and nesting may be 128 deep. A size past these is most often a
    /// slip or damage. If it is meant, split the file, or list it under `exclude` in the manifest.
    LIMIT = FileLimit
}

rule! {
    /// A layer has more or fewer cells than its map.
    ///
    /// Every tile after the slip lands in the wrong place, if the game loads the map at all. This
    /// comes from editing by hand or from a merge. Add or remove cells, or restore the file.
    LAYER_SIZE = MapLayerSize
}

rule! {
    /// A layer or an object uses a tile that no tileset has.
    ///
    /// The game draws nothing there, or crashes. A tileset has as many tiles as its image really
    /// holds, so this often follows from an image that was cropped. Paint over the tile, or put it back.
    UNKNOWN_TILE = MapUnknownTile
}

rule! {
    /// A tileset has more tiles than its map left numbers for.
    ///
    /// The tileset grew after the map was saved, so its last tiles share numbers with the next
    /// tileset's first. Tiled reads those numbers as the next tileset's; a game's loader may not.
    /// Open the map in Tiled and save it.
    TILESET_OVERLAP = MapTilesetOverlap
}

rule! {
    /// An image is not the size that its tileset or layer records.
    ///
    /// Loaders that trust the record cut the image in the wrong places, and a change of width
    /// renumbers every tile past the first row. Open the tileset in the editor and save it.
    IMAGE_SIZE = MapImageSize
}

rule! {
    /// A tile's animation shows a tile that the tileset lacks.
    ///
    /// The tile flickers to nothing on that frame. Choose another tile, or restore the image that had it.
    ANIMATION_TILE = MapAnimationTile
}

rule! {
    /// Two objects of one map have the same id.
    ///
    /// This happens when two branches each add an object and are merged. A reference, or a game that
    /// keeps objects by id, then finds only one. Cut one of them and paste it in place, which gives it a new id.
    DUPLICATE_OBJECT_ID = MapDuplicateObjectId
}

rule! {
    /// A warp leads to a map that does not exist.
    ///
    /// Mend the name, or add the map. If the game's code provides it, list it under `external` in
    /// the manifest's `conventions`.
    UNKNOWN_MAP = WarpUnknownMap
}

rule! {
    /// A warp leads to a spot that its target map lacks.
    ///
    /// The spot was renamed or deleted, or takes warps only from another map. Mend the name, or add the spot.
    UNKNOWN_SPOT = WarpUnknownSpot
}

rule! {
    /// Two Yarn scripts that no project file lists repeat each other's titles.
    ///
    /// One is most likely a draft of the other. Only one node of each title is read: that of the
    /// script whose path is shorter and has no word such as `old` or `draft`. List the draft under
    /// `exclude` in the manifest. If both are in use, give each a `.yarnproject`.
    DRAFT = FileDraft
}

rule! {
    /// A property of an entity in Tiled or LDtk is one slip away from a field.
    ///
    /// An entity may have properties of the game's own, so `locked_txt` would otherwise pass for one,
    /// and the door would lack its text. Rename it. One that differs only in letter case or in `_` is
    /// read as the field all the same. If the property is the game's own, add the property
    /// `questwright_allow` with the value `map::near-miss`.
    NEAR_MISS = MapNearMiss
}
