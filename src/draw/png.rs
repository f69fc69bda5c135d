//! Encodes a picture as a PNG.

use image::RgbaImage;

use crate::diagnostic::Error;
use crate::output::SIGNATURE;

pub fn encode(picture: &RgbaImage) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    // Pixel art compresses best with no filter.
    encoder.set_filter(png::Filter::NoFilter);
    let signed = encoder.add_text_chunk("Comment".into(), SIGNATURE.into());
    let written = signed.and_then(|()| encoder.write_header()?.write_image_data(picture));
    written.map_err(|error| Error::Usage(format!("cannot encode a picture: {error}")))?;
    Ok(bytes)
}
