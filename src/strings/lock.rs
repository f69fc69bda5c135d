//! The `lock` of a row, which tells which wording of its line was translated.

use std::fmt;

use sha2::{Digest, Sha256};

/// The first eight hexadecimal digits of a text's SHA-256 hash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lock(pub u32);

impl Lock {
    pub fn of(text: &str) -> Lock {
        let hash = Sha256::digest(text);
        Lock(u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]))
    }

    /// A spreadsheet takes some locks for numbers, and saves `01234567` as `1234567`, and `12345e12` as `1,23E+16`.
    pub fn is_written_as(self, cell: &str) -> bool {
        const ROUNDING: f64 = 0.01;
        if cell.len() == 8 && u32::from_str_radix(cell, 16) == Ok(self.0) {
            return true;
        }
        let number = |text: &str| text.replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite());
        let slack = if cell.contains(['+', '.', ',']) { ROUNDING } else { 0.0 };
        number(cell).zip(number(&self.to_string())).is_some_and(|(saved, own)| (saved - own).abs() <= own * slack)
    }
}

impl fmt::Display for Lock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_yarn_spinners_and_survives_a_spreadsheet() {
        assert_eq!(Lock::of("Odo: The crossing is {0} coins.").to_string(), "334ee596");
        assert!(Lock(0x334e_e596).is_written_as("334EE596") && Lock(0x0123_4567).is_written_as("1234567"));
        assert!(Lock(0x1234_5e12).is_written_as("1,23E+16") && !Lock(0x1234_5e12).is_written_as("1,23E+17"));
        assert!(!Lock(0x1234_5678).is_written_as("12345679") && !Lock(0x334e_e596).is_written_as("0"));
    }
}
