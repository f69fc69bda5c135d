//! The manual entries of the codes that the readers and the linker report.

rule! {
    /// A file cannot be read as its format.
    ///
    /// The message says why. The file may be empty or cut short. It may hold a merge conflict, an unknown
    /// field, or a value of the wrong kind. It may be a Git LFS pointer, or be saved in an encoding other
    /// than UTF-8 or UTF-16.
    ///
    /// Until you mend it, findings that depend on this file are left out.
    ///
    /// ### Example
    ///
    /// `world.data.ron` lacks a comma:
    ///
    /// ```ron
    /// (items: {"gold": () "key": ()})
    /// ```
    ///
    /// ### Mended
    ///
    /// `world.data.ron`:
    ///
    /// ```ron
    /// (items: {"gold": (), "key": ()})
    /// ```
    SYNTAX = FileSyntax
}

rule! {
    /// A file names another file that does not exist.
    ///
    /// Add the file, or mend the path. A path starts from the folder of the file that holds it.
    ///
    /// If you keep your art outside the repository, put `rules: {"file::missing": Allow}` in the manifest.
    /// The tiles of a missing image are never reported.
    ///
    /// In an RPG Maker game, the missing file is a map, an image or a sound. The game stops when it tries
    /// to load it.
    ///
    /// ### Example
    ///
    /// `art/hero.png` is 16x16 pixels.
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "hero.png")
    /// ```
    ///
    /// ### Mended
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "art/hero.png")
    /// ```
    MISSING = FileMissing
}

rule! {
    /// A path has other capital letters than the file that it names.
    ///
    /// Windows and macOS open the file anyway. So the game works for you, but fails on Linux, on Android
    /// and on the web. Spell the path exactly as the file is spelled.
    ///
    /// ### Example
    ///
    /// `hero.png` is 16x16 pixels.
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "Hero.png")
    /// ```
    ///
    /// ### Mended
    ///
    /// `hero.sprite.ron`:
    ///
    /// ```ron
    /// (image: "hero.png")
    /// ```
    CASE = FileCase
}

rule! {
    /// Two things of one kind have the same id.
    ///
    /// Anything that names the id could mean either of them. Rename one.
    ///
    /// Maps in different folders may share an id. A warp then leads to the map in the nearest folder.
    ///
    /// ### Example
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [
    ///     Spot(id: "door", at: (0, 0)),
    ///     Spot(id: "door", at: (2, 0)),
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [
    ///     Spot(id: "front_door", at: (0, 0)),
    ///     Spot(id: "back_door", at: (2, 0)),
    /// ])
    /// ```
    DUPLICATE_ID = FileDuplicateId
}

rule! {
    /// A file is larger than questwright reads.
    ///
    /// A file may hold 256 MiB, also after it is decompressed. A map may have 67 million cells over all its
    /// layers. An image may be 16,384 pixels wide and high. Brackets and elements may be nested 128 deep.
    ///
    /// A larger size is usually a slip, or a damaged file. If you mean it, split the file, or list it under
    /// `exclude` in the manifest.
    ///
    /// ### Example
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="200000000" height="1" tilewidth="16" tileheight="16">
    ///   <layer name="ground" width="200000000" height="1"><data encoding="csv">0,0</data></layer>
    /// </map>
    /// ```
    ///
    /// ### Mended
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    ///   <layer name="ground" width="2" height="1"><data encoding="csv">0,0</data></layer>
    /// </map>
    /// ```
    LIMIT = FileLimit
}

rule! {
    /// A layer has more or fewer cells than its map.
    ///
    /// Every tile after the slip is drawn in the wrong place, if the game loads the map at all. This comes
    /// from editing the file by hand, or from a merge. Add or remove cells, or restore the file.
    ///
    /// ### Example
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: [
    ///     "####",
    ///     "#.#",
    ///     "####",
    /// ])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (collision: [
    ///     "####",
    ///     "#..#",
    ///     "####",
    /// ])
    /// ```
    LAYER_SIZE = MapLayerSize
}

rule! {
    /// A layer or an object uses a tile that no tileset has.
    ///
    /// The game draws nothing there, or crashes. It often happens after a tileset's image was cropped,
    /// because a tileset has only the tiles that its image really holds. Paint over the tile, or restore
    /// the image.
    ///
    /// ### Example
    ///
    /// `tiles.png` is 32x16 pixels, so it holds the tiles 1 and 2.
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (tile_size: 16, tilesets: ["tiles.png"], layers: [(name: "ground", tiles: [[1, 3]])])
    /// ```
    ///
    /// ### Mended
    ///
    /// `yard.map.ron`:
    ///
    /// ```ron
    /// (tile_size: 16, tilesets: ["tiles.png"], layers: [(name: "ground", tiles: [[1, 2]])])
    /// ```
    UNKNOWN_TILE = MapUnknownTile
}

rule! {
    /// A tileset has grown into the tile numbers of the next one.
    ///
    /// A Tiled map gives each tileset a range of numbers. If a tileset grows after the map was saved, its
    /// last tiles get the same numbers as the next tileset's first. Tiled takes those numbers for the next
    /// tileset's, but your game's loader may not.
    ///
    /// Open the map in Tiled and save it.
    ///
    /// ### Example
    ///
    /// `grass.png` is 32x16 pixels, so it holds two tiles. `rock.png` is 16x16 pixels.
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
    ///   <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="grass.png"/></tileset>
    ///   <tileset firstgid="2" tilewidth="16" tileheight="16"><image source="rock.png"/></tileset>
    /// </map>
    /// ```
    ///
    /// ### Mended
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
    ///   <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="grass.png"/></tileset>
    ///   <tileset firstgid="3" tilewidth="16" tileheight="16"><image source="rock.png"/></tileset>
    /// </map>
    /// ```
    TILESET_OVERLAP = MapTilesetOverlap
}

rule! {
    /// An image has another size than its tileset or layer says.
    ///
    /// A loader that trusts the file cuts the image in the wrong places. If the width changed, every tile
    /// below the first row also gets a new number. Open the tileset in the editor and save it.
    ///
    /// ### Example
    ///
    /// `grass.png` is 48x16 pixels.
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
    ///   <tileset firstgid="1" tilewidth="16" tileheight="16">
    ///     <image source="grass.png" width="32" height="16"/>
    ///   </tileset>
    /// </map>
    /// ```
    ///
    /// ### Mended
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
    ///   <tileset firstgid="1" tilewidth="16" tileheight="16">
    ///     <image source="grass.png" width="48" height="16"/>
    ///   </tileset>
    /// </map>
    /// ```
    IMAGE_SIZE = MapImageSize
}

rule! {
    /// A tile's animation shows a tile that the tileset does not have.
    ///
    /// The tile flickers to nothing on that frame. Choose another tile, or restore the image that had it.
    ///
    /// ### Example
    ///
    /// `water.png` is 32x16 pixels, so it holds the tiles 0 and 1.
    ///
    /// `pond.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
    ///   <tileset firstgid="1" tilewidth="16" tileheight="16">
    ///     <image source="water.png"/>
    ///     <tile id="0"><animation><frame tileid="2" duration="200"/></animation></tile>
    ///   </tileset>
    /// </map>
    /// ```
    ///
    /// ### Mended
    ///
    /// `pond.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
    ///   <tileset firstgid="1" tilewidth="16" tileheight="16">
    ///     <image source="water.png"/>
    ///     <tile id="0"><animation><frame tileid="1" duration="200"/></animation></tile>
    ///   </tileset>
    /// </map>
    /// ```
    ANIMATION_TILE = MapAnimationTile
}

rule! {
    /// Two objects of one map have the same id.
    ///
    /// This happens when two people each add an object, and their work is merged. A reference to that id
    /// then finds only one of the objects, and so does a game that keeps objects by id.
    ///
    /// In Tiled, cut one of them and use Paste in Place. That gives it a new id.
    ///
    /// ### Example
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    ///   <objectgroup><object id="7" name="well"/><object id="7" name="cart"/></objectgroup>
    /// </map>
    /// ```
    ///
    /// ### Mended
    ///
    /// `field.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    ///   <objectgroup><object id="7" name="well"/><object id="8" name="cart"/></objectgroup>
    /// </map>
    /// ```
    DUPLICATE_OBJECT_ID = MapDuplicateObjectId
}

rule! {
    /// A warp leads to a map that does not exist.
    ///
    /// Mend the name, or add the map. If your game's code makes that map, list it under `external` in the
    /// manifest's `conventions`.
    ///
    /// ### Example
    ///
    /// `cellar.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."])
    /// ```
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "celar:0,0")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:0,0")])
    /// ```
    UNKNOWN_MAP = WarpUnknownMap
}

rule! {
    /// A warp leads to a spot that its target map does not have.
    ///
    /// The spot may have been renamed or deleted. It may also be one that takes warps only from another
    /// map. Mend the name, or add the spot.
    ///
    /// ### Example
    ///
    /// `cellar.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Spot(id: "stairs", at: (0, 0))])
    /// ```
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:ladder")])
    /// ```
    ///
    /// ### Mended
    ///
    /// `inn.map.ron`:
    ///
    /// ```ron
    /// (collision: ["..."], entities: [Warp(at: (2, 0), to: "cellar:stairs")])
    /// ```
    UNKNOWN_SPOT = WarpUnknownSpot
}

rule! {
    /// Two Yarn scripts repeat each other's node titles, and no `.yarnproject` lists them.
    ///
    /// One is probably a draft of the other. Only one node of each title is read. It is taken from the
    /// script whose path is shorter, and has no word such as `old` or `draft`.
    ///
    /// List the draft under `exclude` in the manifest. If you use both scripts, give each its own
    /// `.yarnproject`.
    ///
    /// ### Example
    ///
    /// `inn.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// Innkeeper: Welcome.
    /// ===
    /// title: Cellar
    /// ---
    /// Innkeeper: Mind the step.
    /// ===
    /// ```
    ///
    /// `inn_old.yarn`:
    ///
    /// ```yarn
    /// title: Inn
    /// ---
    /// Innkeeper: Hello.
    /// ===
    /// title: Cellar
    /// ---
    /// Innkeeper: Careful.
    /// ===
    /// ```
    ///
    /// ### Mended
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (exclude: ["inn_old.yarn"], host: (conversations: ["*"]))
    /// ```
    DRAFT = FileDraft
}

rule! {
    /// A property of an entity in Tiled or LDtk looks like a misspelt field.
    ///
    /// An entity may have properties that only your game knows. A misspelt field would pass for one of
    /// those, and do nothing. Rename it. Capital letters and `_` do not matter: `LockedText` is read as
    /// `locked_text`.
    ///
    /// If the property is really your game's own, give the object the property `questwright_allow` with the
    /// value `map::near-miss`.
    ///
    /// ### Example
    ///
    /// `questwright.ron`:
    ///
    /// ```ron
    /// (player: (start: "hall:0,0"))
    /// ```
    ///
    /// `hall.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    ///   <objectgroup><object id="1" type="Door" x="16" y="0" width="16" height="16">
    ///     <properties><property name="locked_txt" value="It is stuck."/></properties>
    ///   </object></objectgroup>
    /// </map>
    /// ```
    ///
    /// ### Mended
    ///
    /// `hall.tmx`:
    ///
    /// ```xml
    /// <map orientation="orthogonal" width="2" height="1" tilewidth="16" tileheight="16">
    ///   <objectgroup><object id="1" type="Door" x="16" y="0" width="16" height="16">
    ///     <properties><property name="locked_text" value="It is stuck."/></properties>
    ///   </object></objectgroup>
    /// </map>
    /// ```
    NEAR_MISS = MapNearMiss
}
