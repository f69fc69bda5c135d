//! The markup of one map: its picture, the marks on it, and the list of its faults.

use image::RgbaImage;
use indexmap::IndexMap;

use super::html::{Html, html, prose};
use super::{badge, fault_badges, png};
use crate::diagnostic::{Diagnostic, Error};
use crate::draw::map::View;
use crate::output::OutputFile;
use crate::script::Tile;
use crate::world::Point;

/// A larger map is scaled down to this many pixels a side.
pub const LONGEST_SIDE: u32 = 2048;
/// Of one map's entities or events, those that are named when pointed at.
pub const MOST_NAMED: usize = 500;
/// In the page's pixels.
const TALLEST: f32 = 520.0;
const USUAL_WIDTH: u32 = 560;
const MOST_ZOOM: f32 = 3.0;

/// With its number in the report.
pub type Fault<'a> = (usize, &'a Diagnostic);

/// Markup, and the pictures that it refers to.
pub type Illustrated = (Html, Vec<OutputFile>);

/// With no `stage`, the map has no picture.
pub fn card(heading: Html, faults: &[Fault], stage: Option<Illustrated>) -> Illustrated {
    let no_picture = || (html!("<p>It has no picture: its file is broken, or it has no tiles.</p>"), Vec::new());
    let (view, files) = stage.unwrap_or_else(no_picture);
    let item = |&(number, fault): &Fault| {
        let number_badge = badge(fault.severity(), number);
        html!(r##"<li><a href="#fault-{}">{}</a> {}</li>"##, number, number_badge, prose(fault.message()))
    };
    let card = html!(
        "<figure class=\"card\"><figcaption>{}{}</figcaption>{}{}</figure>\n",
        heading,
        fault_badges(faults.iter().map(|fault| fault.1.severity())),
        view,
        (!faults.is_empty()).then(|| html!("<ul>{}</ul>", faults.iter().map(item).collect::<Html>()))
    );
    (card, files)
}

/// The art, the overlay that a checkbox shows, and the marks over both. The pictures' files go by `number`.
pub fn stage(number: usize, id: &str, art: &RgbaImage, overlay: &RgbaImage, marks: Html) -> Result<Illustrated, Error> {
    let files = vec![png(format!("maps/{number}.png"), art)?, png(format!("maps/{number}-overlay.png"), overlay)?];
    let (width, height) = art.dimensions();
    let markup = html!(
        r#"<div class="view"><div class="stage{0}" style="max-width:{1}px">
<a href="{2}"><img src="{2}" width="{3}" height="{4}" loading="lazy" alt="The map {5}"></a>
<img class="overlay" src="{6}" loading="lazy" alt="">{7}</div></div>"#,
        if width <= USUAL_WIDTH { " crisp" } else { "" },
        width as f32 * MOST_ZOOM.min(TALLEST / height as f32),
        files[0].name,
        width,
        height,
        id,
        files[1].name,
        marks
    );
    Ok((markup, files))
}

/// Faults of one tile share a mark. One off the map is marked at the nearest edge. `cell` is in the map's pixels.
pub fn pins<'a>(
    view: View,
    cell: Point,
    faults: impl Iterator<Item = (Tile, Fault<'a>)>,
    centre_of: impl Fn(Tile) -> Point,
) -> Html {
    let mut tiles = IndexMap::<Tile, Vec<Fault>>::new();
    for (tile, fault) in faults {
        tiles.entry(tile).or_default().push(fault);
    }
    let pin = |(tile, faults): (Tile, Vec<Fault>)| {
        let centre = centre_of(tile);
        let (number, first) = faults[0];
        let messages: Vec<_> = faults.iter().map(|fault| fault.1.message()).collect();
        html!(
            r##"<a class="mark {0}{1}" href="#fault-{2}" title="{3}" style="{4}"><b>{2}{5}</b></a>"##,
            first.severity(),
            if centre.1 < f64::from(view.size.1) / 8.0 { " high" } else { "" },
            number,
            messages.join("\n"),
            placed(view, centre, cell),
            if faults.len() > 1 { "+" } else { "" }
        )
    };
    tiles.into_iter().map(pin).collect()
}

/// The style of a box around a point of the image, whose size is in the map's pixels.
pub fn placed(view: View, centre: Point, size: Point) -> String {
    let percent = |length: f64, whole: u32| (length / f64::from(whole) * 100.0).clamp(0.0, 100.0);
    let (left, top) = (percent(centre.0, view.size.0), percent(centre.1, view.size.1));
    let (width, height) = (percent(size.0 * view.scale, view.size.0), percent(size.1 * view.scale, view.size.1));
    format!("left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%")
}
