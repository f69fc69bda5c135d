//! What decides how much text fits in a message. All sizes are in pixels.

/// As `System.json` has them. Only `locale` is there in MV.
#[derive(Debug, Default)]
pub struct TextSettings {
    pub locale: String,
    pub font_file: String,
    pub font_size: f64,
    pub interface_width: f64,
}

#[derive(Debug)]
pub struct MessageWindow {
    /// The width that a line may have.
    pub room: f64,
    pub room_beside_face: f64,
    pub font_size: f64,
}
