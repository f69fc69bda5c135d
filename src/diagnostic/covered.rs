//! How many maps, warps and walls a run read, and so could check.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Covered {
    pub maps: usize,
    pub warps: usize,
    pub maps_with_walls: usize,
    /// A sentence for each of warps and walls, if none was read.
    pub gaps: Vec<String>,
}

/// "215 maps, 1,043 warps, walls on 213".
impl fmt::Display for Covered {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let counted =
            |count: usize, noun: &str| format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" });
        let maps = counted(self.maps, "map");
        let warps = counted(self.warps, "warp");
        write!(f, "{maps}, {warps}, walls on {}", grouped(self.maps_with_walls))
    }
}

fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_set_apart() {
        let covered = Covered { maps: 1, warps: 1043, maps_with_walls: 0, gaps: Vec::new() };
        assert_eq!(covered.to_string(), "1 map, 1,043 warps, walls on 0");
    }
}
