//! How long a proof may take, and how much memory.

use std::time::{Duration, Instant};

/// Two searches run side by side, and together must stay well under 2 GB.
const BYTES_A_SEARCH: usize = 800 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    deadline: Option<Instant>,
    bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exhausted {
    Time,
    Memory,
}

impl Budget {
    pub fn new(time: Duration) -> Budget {
        Budget { deadline: Instant::now().checked_add(time), bytes: BYTES_A_SEARCH }
    }

    #[cfg(test)]
    pub fn unlimited() -> Budget {
        Budget::new(Duration::MAX)
    }

    /// For work that is only worth doing while it stays small. Unlike time, size is the same on every run.
    pub fn within_bytes(self, bytes: usize) -> Budget {
        Budget { bytes, ..self }
    }

    pub fn check(&self, bytes: usize) -> Result<(), Exhausted> {
        match self.deadline {
            Some(deadline) if Instant::now() >= deadline => Err(Exhausted::Time),
            _ if bytes > self.bytes => Err(Exhausted::Memory),
            _ => Ok(()),
        }
    }

    /// Which part ran out, once something has.
    pub fn cause(&self) -> Exhausted {
        self.check(0).err().unwrap_or(Exhausted::Memory)
    }
}
