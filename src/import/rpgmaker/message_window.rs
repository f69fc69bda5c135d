//! Works out how much text fits on a line of the message window.

use super::plugins::script;
use crate::import::Files;
use crate::world::rpgmaker::{Data, MessageWindow};

/// RPG Maker's own font, in which all Latin letters have one width.
const STANDARD_FONT: &str = "mplus-1m";

/// A plugin that wraps text, or changes the window, the screen or the font, has to name one of these.
const LAYOUT_WORDS: [&str; 16] = [
    "Window_Message",
    "Game_Message.prototype",
    "messageWindowRect",
    "processNormalCharacter",
    "processCharacter",
    "flushTextState",
    "convertEscapeCharacters",
    "Window_Base.prototype.standard",
    "Window_Base.prototype.resetFontSettings",
    "Game_System.prototype.mainFont",
    "Game_System.prototype.windowPadding",
    "loadFont",
    "FontManager",
    "_boxWidth",
    "boxWidth =",
    "Window_Base._faceWidth =",
];

/// A plugin of MV's makers that new projects have. It changes only the screen's size.
const SCREEN_PLUGIN: &str = "Community_Basic";

/// `None` if that cannot be known, because of the game's font or plugins.
pub fn measure(files: &Files, data: &Data) -> Option<MessageWindow> {
    let mut others = data.plugins.iter().filter(|plugin| plugin.name != SCREEN_PLUGIN);
    if data.system.broken || data.plugins_unknown || others.any(|plugin| plugin.may_mention(&LAYOUT_WORDS)) {
        return None;
    }
    if data.version.is_mz() { measure_mz(data) } else { measure_mv(files, data) }
}

fn measure_mz(data: &Data) -> Option<MessageWindow> {
    let text = &data.system.text;
    // The window leaves a margin of 4 and a padding of 12 on each side.
    let inside = text.interface_width - 32.0;
    let window = MessageWindow { room: inside - 4.0, room_beside_face: inside - 164.0, font_size: text.font_size };
    text.font_file.starts_with(STANDARD_FONT).then_some(window)
}

/// MV has no settings for these, so authors edit the engine's own files.
fn measure_mv(files: &Files, data: &Data) -> Option<MessageWindow> {
    let read = |name: &str| script(files, &format!("{}{name}", data.folder)).unwrap_or_default();
    let style = read("fonts/gamefont.css");
    let takes_system_font = ["zh", "ko"].iter().any(|language| data.system.text.locale.starts_with(language));
    if takes_system_font || !(style.is_empty() || style.contains(STANDARD_FONT)) {
        return None;
    }
    let screen_plugin = data.plugins.iter().filter(|plugin| plugin.name == SCREEN_PLUGIN);
    let setting = screen_plugin.flat_map(|plugin| &plugin.parameters).find(|(name, _)| name == "screenWidth");
    let width = setting.and_then(|(_, value)| value.trim().parse().ok());
    let width = width.or_else(|| number_after(&read("js/rpg_managers.js"), "SceneManager._boxWidth")).unwrap_or(816.0);
    let font_size = number_after(&read("js/rpg_windows.js"), "Window_Base.prototype.standardFontSize").unwrap_or(28.0);
    // The window has a padding of 18 on each side.
    let inside = width - 36.0;
    Some(MessageWindow { room: inside, room_beside_face: inside - 168.0, font_size })
}

/// The first number that follows `name` in a script.
fn number_after(code: &str, name: &str) -> Option<f64> {
    let (_, rest) = code.split_once(name)?;
    rest.split(|sign: char| !sign.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
