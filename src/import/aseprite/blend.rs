//! Aseprite's blend modes, with its own rounding, so that a frame equals what the editor exports.

pub type Pixel = [u8; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

impl Blend {
    pub fn from_number(number: u16) -> Option<Blend> {
        use Blend::*;
        #[rustfmt::skip]
        let modes = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight,
            Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition, Subtract, Divide,
        ];
        modes.get(usize::from(number)).copied()
    }

    /// The modes that mix the channels mean nothing in a grey image.
    pub fn in_grey(self) -> Blend {
        if matches!(self, Blend::Hue | Blend::Saturation | Blend::Color | Blend::Luminosity) {
            Blend::Normal
        } else {
            self
        }
    }

    /// Paints `top` over `under`.
    pub fn paint(self, under: Pixel, top: Pixel, opacity: u8) -> Pixel {
        let plain = cover(under, top, opacity);
        if self == Blend::Normal || under[3] == 0 {
            return plain;
        }
        // The mode counts only as far as there is something underneath.
        let blended = cover(under, self.colour(under, top), opacity);
        fade(fade(plain, blended, under[3]), blended, scale(under[3], scale(top[3], opacity)))
    }

    fn colour(self, under: Pixel, top: Pixel) -> Pixel {
        let unit = |pixel: Pixel| [0, 1, 2].map(|channel| f64::from(pixel[channel]) / 255.0);
        let lit = |colour, like| with_luminosity(colour, luminosity(unit(like))).map(|value| (value * 255.0) as u8);
        let each = |mix: fn(i32, i32) -> i32| [0, 1, 2].map(|at| mix(under[at].into(), top[at].into()) as u8);
        let [r, g, b] = match self {
            Blend::Normal => return top,
            Blend::Multiply => each(times),
            Blend::Screen => each(screen),
            Blend::Overlay => each(|under, top| hard_light(top, under)),
            Blend::Darken => each(i32::min),
            Blend::Lighten => each(i32::max),
            Blend::ColorDodge => each(|under, top| divide(under, 255 - top)),
            Blend::ColorBurn => each(|under, top| 255 - divide(255 - under, top)),
            Blend::HardLight => each(hard_light),
            Blend::SoftLight => each(soft_light),
            Blend::Difference => each(|under, top| (under - top).abs()),
            Blend::Exclusion => each(|under, top| under + top - 2 * times(under, top)),
            Blend::Addition => each(|under, top| (under + top).min(255)),
            Blend::Subtract => each(|under, top| (under - top).max(0)),
            Blend::Divide => each(divide),
            Blend::Hue => lit(with_saturation(unit(top), saturation(unit(under))), under),
            Blend::Saturation => lit(with_saturation(unit(under), saturation(unit(top))), under),
            Blend::Color => lit(unit(top), under),
            Blend::Luminosity => lit(unit(under), top),
        };
        [r, g, b, top[3]]
    }
}

/// The product of two values for which 255 stands for one.
fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

pub fn scale(a: u8, b: u8) -> u8 {
    times(a.into(), b.into()) as u8
}

/// Ordinary alpha compositing.
fn cover(under: Pixel, top: Pixel, opacity: u8) -> Pixel {
    let strength = scale(top[3], opacity);
    if under[3] == 0 || strength == 255 {
        return [top[0], top[1], top[2], strength];
    }
    let under = under.map(i32::from);
    let strength = i32::from(strength);
    let alpha = screen(under[3], strength);
    let channel = |at: usize| (under[at] + (i32::from(top[at]) - under[at]) * strength / alpha) as u8;
    [channel(0), channel(1), channel(2), alpha as u8]
}

/// Mixes two pixels by `amount`. Neither is transparent here, so their colours need no weighing.
fn fade(from: Pixel, to: Pixel, amount: u8) -> Pixel {
    let (from, to) = (from.map(i32::from), to.map(i32::from));
    std::array::from_fn(|at| (from[at] + times(to[at] - from[at], amount.into())) as u8)
}

fn screen(under: i32, top: i32) -> i32 {
    under + top - times(under, top)
}

fn hard_light(under: i32, top: i32) -> i32 {
    if top < 128 { times(under, 2 * top) } else { screen(under, 2 * top - 255) }
}

fn divide(under: i32, top: i32) -> i32 {
    match under {
        0 => 0,
        _ if under >= top => 255,
        _ => (under * 255 + top / 2) / top,
    }
}

fn soft_light(under: i32, top: i32) -> i32 {
    let under = f64::from(under) / 255.0;
    let top = f64::from(top) / 255.0;
    let lighter = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    let change =
        if top <= 0.5 { (2.0 * top - 1.0) * under * (1.0 - under) } else { (2.0 * top - 1.0) * (lighter - under) };
    ((under + change) * 255.0 + 0.5) as i32
}

fn luminosity([r, g, b]: [f64; 3]) -> f64 {
    0.3 * r + 0.59 * g + 0.11 * b
}

fn extremes([r, g, b]: [f64; 3]) -> (f64, f64) {
    (r.min(g).min(b), r.max(g).max(b))
}

fn saturation(colour: [f64; 3]) -> f64 {
    let (least, most) = extremes(colour);
    most - least
}

fn with_luminosity(colour: [f64; 3], wanted: f64) -> [f64; 3] {
    let shift = wanted - luminosity(colour);
    let mut colour = colour.map(|value| value + shift);
    let grey = luminosity(colour);
    let (least, most) = extremes(colour);
    if least < 0.0 {
        colour = colour.map(|value| grey + (value - grey) * grey / (grey - least));
    }
    if most > 1.0 {
        colour = colour.map(|value| grey + (value - grey) * (1.0 - grey) / (most - grey));
    }
    colour
}

/// Aseprite's sorting of the channels is faulty where two are equal: it takes one channel twice. That shows in its
/// exports, so this does the same.
fn with_saturation(mut colour: [f64; 3], wanted: f64) -> [f64; 3] {
    let [r, g, b] = colour;
    let first = |is_red, is_green| if is_red { 0 } else { 2 - usize::from(is_green) };
    let least = first(r < g.min(b), g < b);
    let most = first(r > g.max(b), g > b);
    let middle = match (r > g, g > b) {
        (true, true) | (false, false) => 1,
        (true, false) => 2 * usize::from(r > b),
        (false, true) => 2 * usize::from(b > r),
    };
    let range = colour[most] - colour[least];
    colour[middle] = if range > 0.0 { (colour[middle] - colour[least]) * wanted / range } else { 0.0 };
    colour[most] = if range > 0.0 { wanted } else { 0.0 };
    colour[least] = 0.0;
    colour
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modes_mix_opaque_pixels() {
        let paint = |mode: Blend| mode.paint([200, 100, 0, 255], [128, 255, 60, 255], 255);
        assert_eq!(paint(Blend::Normal), [128, 255, 60, 255]);
        assert_eq!(paint(Blend::Multiply), [100, 100, 0, 255]);
        assert_eq!(paint(Blend::Screen), [228, 255, 60, 255]);
        assert_eq!(paint(Blend::Difference), [72, 155, 60, 255]);
        assert_eq!(paint(Blend::Subtract), [72, 0, 0, 255]);
        assert_eq!(paint(Blend::Divide), [255, 100, 0, 255]);
    }

    #[test]
    fn over_nothing_every_mode_paints_plainly() {
        for mode in (0..).map_while(Blend::from_number) {
            assert_eq!(mode.paint([9, 9, 9, 0], [10, 20, 30, 200], 128), [10, 20, 30, 100], "{mode:?}");
        }
    }
}
